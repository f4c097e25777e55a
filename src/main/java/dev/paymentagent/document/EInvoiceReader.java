package dev.paymentagent.document;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.api.Candidate;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.transform.Source;

/** Reads an e-invoice exactly: UBL, CII (which ZUGFeRD 2 and Factur-X embed), and ZUGFeRD 1. */
final class EInvoiceReader {

    /** The codes of UNTDID 1001 that EN 16931 lists for credit notes. */
    private static final Set<String> CREDIT_NOTES =
            Set.of("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532");

    private static final String UBL_SELLER = "AccountingSupplierParty/Party/";
    private static final String CII_HEADER = "(?:Header)?ExchangedDocument/";
    private static final String CII_SELLER = "\\w+/Applicable\\w+Agreement/SellerTradeParty/";
    private static final String CII_SETTLEMENT = "\\w+/Applicable\\w+Settlement/";
    private static final String CII_TOTALS = CII_SETTLEMENT + "\\w+MonetarySummation/";
    private static final String DUE = "LegalMonetaryTotal/PayableAmount|" + CII_TOTALS + "DuePayableAmount";

    private final XmlFields xml;

    private EInvoiceReader(XmlFields xml) {
        this.xml = xml;
    }

    /** Empty if the XML is not an e-invoice. */
    static Optional<Invoice> read(Source source) {
        XmlFields xml = XmlFields.read(source);
        return xml.root().matches("Invoice|CreditNote|CrossIndustryInvoice|CrossIndustryDocument")
                ? Optional.of(new EInvoiceReader(xml).read())
                : Optional.empty();
    }

    private Invoice read() {
        List<String> accounts = xml.all("PaymentMeans/PayeeFinancialAccount/ID|" + CII_SETTLEMENT
                + "\\w+/PayeePartyCreditorFinancialAccount/(?:IBANID|ProprietaryID)");
        List<String> identifiers = xml.all(UBL_SELLER + "(?:\\w+/CompanyID|PartyIdentification/ID|EndpointID)|"
                + CII_SELLER + "(?:SpecifiedTaxRegistration/ID|SpecifiedLegalOrganization/ID|GlobalID)");
        return new Invoice(
                xml.first(
                                UBL_SELLER + "PartyLegalEntity/RegistrationName",
                                UBL_SELLER + "PartyName/Name",
                                CII_SELLER + "Name")
                        .orElse(null),
                xml.first("ID", CII_HEADER + "ID").orElse(null),
                xml.first(
                                "DueDate",
                                "PaymentMeans/PaymentDueDate",
                                CII_SETTLEMENT + "SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString")
                        .flatMap(EInvoiceReader::date)
                        .orElse(null),
                List.of(due()),
                xml.root().equals("CreditNote")
                        || xml.first("InvoiceTypeCode", CII_HEADER + "TypeCode")
                                .filter(CREDIT_NOTES::contains)
                                .isPresent(),
                true,
                accounts.stream()
                        .map(BankAccounts::compact)
                        .filter(account -> !account.isEmpty())
                        .distinct()
                        .toList(),
                Stream.concat(identifiers.stream(), accounts.stream()).limit(50).collect(joining("\n")),
                null);
    }

    private Candidate due() {
        Currency currency = currency();
        List<String> stated = xml.all(DUE);
        if (stated.size() > 1) {
            throw DocumentProblems.unreadable("is an e-invoice that gives more than one amount due");
        }
        if (!stated.isEmpty()) {
            return new Candidate(
                    atScale(decimal(stated.get(0)), currency),
                    currency,
                    "Amount due: " + stated.get(0) + " " + currency);
        }
        // ZUGFeRD 1 may leave the amount due out.
        String total = xml.first(CII_TOTALS + "GrandTotalAmount")
                .orElseThrow(() -> DocumentProblems.unreadable("is an e-invoice that gives no amount due"));
        Optional<String> prepaid = xml.first(CII_TOTALS + "TotalPrepaidAmount");
        return new Candidate(
                atScale(decimal(total).subtract(decimal(prepaid.orElse("0"))), currency),
                currency,
                "Total: " + total + " " + currency
                        + prepaid.map(paid -> ", less prepaid: " + paid).orElse(""));
    }

    private Currency currency() {
        String code = xml.first(
                        "(?:" + DUE + ")@currencyID", "DocumentCurrencyCode", CII_SETTLEMENT + "InvoiceCurrencyCode")
                .orElse("");
        try {
            return Money.currency(code);
        } catch (InvalidInputException unknown) {
            throw DocumentProblems.unreadable("is an e-invoice that gives no ISO 4217 currency");
        }
    }

    private static BigDecimal decimal(String text) {
        if (!text.matches("[+-]?(?:\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})")) {
            throw DocumentProblems.unreadable("is an e-invoice whose amount is not a plain decimal");
        }
        return new BigDecimal(text);
    }

    /** With the currency's decimals, or with more if the amount needs them. */
    static BigDecimal atScale(BigDecimal amount, Currency currency) {
        BigDecimal plain = amount.stripTrailingZeros();
        return plain.setScale(Math.max(plain.scale(), currency.getDefaultFractionDigits()), RoundingMode.UNNECESSARY);
    }

    private static Optional<LocalDate> date(String text) {
        try {
            return Optional.of(LocalDate.parse(
                    text, text.matches("\\d{8}") ? DateTimeFormatter.BASIC_ISO_DATE : DateTimeFormatter.ISO_DATE));
        } catch (DateTimeParseException other) {
            return Optional.empty();
        }
    }
}
