package dev.paymentagent.document;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.decision.Candidate;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.transform.Source;
import org.jspecify.annotations.Nullable;

/** Reads an e-invoice exactly: UBL, CII (which ZUGFeRD 2 and Factur-X embed), and ZUGFeRD 1. */
final class EInvoiceReader {

    /** The codes of UNTDID 1001 that EN 16931 lists for credit notes. */
    private static final Set<String> CREDIT_NOTES =
            Set.of("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532");

    /** The codes of UNTDID 1001 for invoices, debit notes and requests for payment. */
    private static final Set<String> BILLS = Set.of(
            "71 80 82 84 102 218 219 326 331 380 382 383 385 386 387 388 389 394 395 553 575 623 780 817 870 875 876 877 935"
                    .split(" "));

    /** The codes of UNTDID 1001 for papers that ask for no new payment. */
    private static final Map<String, String> DOUBTFUL_TYPES = Map.of(
            "325", "It is a pro forma invoice.",
            "751", "It is for accounting only.",
            "384", "It corrects an earlier invoice, which may have been paid.",
            "393", "It is a factored invoice, so the money is owed to another receiver.");

    /** The codes of UNTDID 4461 for direct debits, cards and clearing between partners. */
    private static final Set<String> COLLECTED = Set.of("48", "49", "54", "55", "59", "97");

    /** By their root elements. */
    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "FatturaElettronica",
            "FatturaPA",
            "Comprobante",
            "CFDI",
            "Faktura",
            "KSeF",
            "Facturae",
            "Facturae",
            "NFe",
            "NF-e",
            "nfeProc",
            "NF-e");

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
        return Optional.of(XmlFields.read(source))
                .filter(EInvoiceReader::isInvoice)
                .map(xml -> new EInvoiceReader(xml).read());
    }

    static Invoice require(Source source) {
        XmlFields xml = XmlFields.read(source);
        if (!isInvoice(xml)) {
            String format = OTHER_FORMATS.getOrDefault(
                    xml.root(), "XML with the root element " + StrictJson.quoted(xml.root()));
            throw DocumentProblems.unreadable(
                    "is " + format + ", and not an invoice in UBL, CII or ZUGFeRD. Send it as a PDF");
        }
        return new EInvoiceReader(xml).read();
    }

    private static boolean isInvoice(XmlFields xml) {
        return xml.root().matches("Invoice|CreditNote|CrossIndustryInvoice|CrossIndustryDocument");
    }

    private Invoice read() {
        List<String> accounts = xml.all("PaymentMeans/PayeeFinancialAccount/ID|" + CII_SETTLEMENT
                + "\\w+/PayeePartyCreditorFinancialAccount/(?:IBANID|ProprietaryID)");
        List<String> identifiers = xml.all(UBL_SELLER + "(?:\\w+/CompanyID|PartyIdentification/ID|EndpointID)|"
                + CII_SELLER + "(?:SpecifiedTaxRegistration/ID|SpecifiedLegalOrganization/ID|GlobalID)");
        List<String> sellers = Stream.of(
                        UBL_SELLER + "PartyLegalEntity/RegistrationName",
                        UBL_SELLER + "PartyName/Name",
                        CII_SELLER + "Name")
                .flatMap(path -> xml.all(path).stream())
                .toList();
        String type = xml.first("InvoiceTypeCode", CII_HEADER + "TypeCode").orElse("");
        Candidate due = due();
        return new Invoice(
                sellers,
                xml.first("ID", CII_HEADER + "ID")
                        .map(id -> new Invoice.Id(id, false, id))
                        .orElse(null),
                new Invoice.Dates(
                        Optional.ofNullable(date("IssueDate", CII_HEADER + "IssueDateTime/DateTimeString"))
                                .map(LocalDate::getYear)
                                .orElse(null),
                        date(
                                "DueDate",
                                "PaymentMeans/PaymentDueDate",
                                CII_SETTLEMENT + "SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString")),
                List.of(due),
                new PageCurrency(due.currency(), null, List.of()),
                new Invoice.Kind(true, xml.root().equals("CreditNote") || CREDIT_NOTES.contains(type), true, false),
                new Invoice.Remarks(
                        doubts(type, sellers),
                        List.of(),
                        accounts.stream()
                                .map(BankAccounts::compact)
                                .filter(account -> !account.isEmpty())
                                .distinct()
                                .toList()),
                Stream.concat(identifiers.stream(), accounts.stream()).limit(50).collect(joining("\n")),
                "",
                xml.first("PaymentMeans/PaymentID", CII_SETTLEMENT + "PaymentReference")
                        .orElse(null));
    }

    private List<String> doubts(String type, List<String> sellers) {
        List<String> doubts = new ArrayList<>();
        if (!type.isEmpty() && !BILLS.contains(type) && !CREDIT_NOTES.contains(type)) {
            doubts.add(DOUBTFUL_TYPES.getOrDefault(type, "Its type code is not that of an invoice."));
        }
        List<String> notes = xml.all("Note|PaymentTerms/Note|" + CII_HEADER + "IncludedNote/Content|" + CII_SETTLEMENT
                + "SpecifiedTradePaymentTerms/Description");
        doubts.addAll(PrintedDoubts.stampsIn(PrintedInvoiceReader.linesOf(String.join("\n", notes)), due().amount()));
        if (xml
                .all("PaymentMeans/PaymentMeansCode|" + CII_SETTLEMENT
                        + "SpecifiedTradeSettlementPaymentMeans/TypeCode")
                .stream()
                .anyMatch(COLLECTED::contains)) {
            doubts.add("The seller collects it, by direct debit, from a card or by clearing.");
        }
        xml.first("PayeeParty/PartyName/Name", CII_SETTLEMENT + "PayeeTradeParty/Name")
                .filter(receiver -> !Names.isOneOf(receiver, sellers))
                .ifPresent(
                        receiver -> doubts.add("The money is owed to another receiver than the seller: " + receiver));
        return doubts;
    }

    private Candidate due() {
        Currency currency = currency();
        List<String> stated = xml.all(DUE);
        if (stated.size() > 1) {
            throw DocumentProblems.unreadable(
                    "holds several invoices, or is an e-invoice that gives more than one amount due. Send one");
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

    private @Nullable LocalDate date(String... paths) {
        String text = xml.first(paths).orElse("");
        try {
            return LocalDate.parse(
                    text, text.matches("\\d{8}") ? DateTimeFormatter.BASIC_ISO_DATE : DateTimeFormatter.ISO_DATE);
        } catch (DateTimeParseException other) {
            return null;
        }
    }
}
