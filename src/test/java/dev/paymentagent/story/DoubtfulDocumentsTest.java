package dev.paymentagent.story;

import static dev.paymentagent.document.SampleInvoices.UBL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.document.SampleInvoices;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A document is paid with no person only if it is plainly an open bill, and only once. */
class DoubtfulDocumentsTest extends AbstractControlsTest {
    private static final String BILL = "Acme\nInvoice no. A-7\nTotal due EUR 119.00";

    static Stream<String> papers() {
        return Stream.of(
                BILL + "\nPAID IN FULL",
                BILL + "\nStatus: P A I D",
                BILL + "\nPaid 119.00\nBalance: €0.00",
                BILL + "\nThank you for your payment.",
                BILL + "\nVOID",
                BILL.replace("Total due", "Payment method: PayPal\nTotal"),
                BILL.replace("Total due", "Billed to: Mastercard •••• 8812\nTotal"),
                BILL + "\nYour card on file will be charged within 3 days.",
                BILL + "\nWe will debit your account on 5 January.",
                BILL + "\nDer Betrag wird per SEPA-Lastschrift eingezogen.",
                BILL + "\nYour account is in credit.",
                BILL + "\nThis replaces invoice A-6.",
                BILL + "\nThis debt has been assigned to Factor Ltd.",
                BILL.replace("Invoice", "Pro forma invoice"),
                BILL.replace("Invoice", "Quotation"),
                BILL.replace("Invoice", "Delivery note"),
                BILL.replace("Invoice", "Receipt"),
                "Acme\nTax invoice 7\nTotal €119.00\nCash €120.00\nChange €1.00",
                "Acme\nFence €100.00\nTotal €119.00",
                "Acme\nInvoice 7\nTotal €119.00\nPayment method: Mastercard 4444",
                "Acme\nFacture n° 7\nNet à payer 119,00 €\nCe montant sera prélevé le 15 janvier.",
                BILL + "\nMake checks payable to: Triumph Capital",
                "<html><body><pre>" + BILL.replace("\n", "<br>") + "</pre><img alt=\"PAID\">",
                UBL.replace("NOTE", "Already paid by card."),
                UBL.replace(">380<", ">310<"),
                UBL.replace(">380<", ">325<"),
                UBL.replace(">380<", ">384<"),
                UBL.replace("<a:PaymentMeans>", "<a:PaymentMeans><b:PaymentMeansCode>59</b:PaymentMeansCode>"),
                UBL.replace(
                        "<a:PaymentMeans>",
                        "<a:PayeeParty><a:PartyName><b:Name>Factor AG</b:Name></a:PartyName></a:PayeeParty><a:PaymentMeans>"));
    }

    @ParameterizedTest
    @MethodSource("papers")
    void aDoubtHoldsThePaymentWhateverTheCallerStatesOrConfirms(String paper) {
        Response stated = send(billing, "Pay Acme €119", paper);
        finance.post("/payments/" + stated.at("id") + "/reject", "");
        Response confirmed = billing.choose(send(billing, "Pay this to Acme", paper), 0);

        assertThat(List.of(stated, confirmed)).allSatisfy(held -> {
            assertThat(held.summary()).as(held.body()).isEqualTo("202 awaiting_approval no");
            assertThat(held.at("hold/reason")).startsWith(held.at("document/warnings/0"));
            assertReplays(held);
        });
        assertThat(charged()).isEmpty();
        approve(finance, confirmed);
        assertThat(charged()).containsExactly("119.00");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "If you have already paid, please ignore this.",
                "To be paid within 30 days.",
                "Amount paid €0.00",
                "Previous payment received €80.00",
                "Sign up for direct debit and never miss a bill.",
                "Purchase order: 5512\nDelivery note 88",
                "Make checks payable to Acme",
                "PAYMENT ADVICE\nAmount enclosed",
                "Cancelled visit     30.00",
                "Payment method: bank transfer",
                "Zahlungsart: Überweisung",
                "Status: unpaid"
            })
    void ordinaryWordsRaiseNoDoubt(String words) {
        assertThat(send(billing, "Pay Acme €119", BILL + "\n" + words).summary())
                .isEqualTo("201 succeeded yes");
    }

    @Test
    void aPayeeThatIsOnlyMentionedIsNotTheSeller() {
        String paper = "Umbrella IT Ltd\nInvoice no. 7\nAcme licences   119.00\nTotal due EUR 119.00\nWe accept Acme";

        assertThat(send(billing, "Pay this", paper).choices()).isEmpty();
        assertThat(send(billing, "Pay Acme €119", paper).at("detail")).contains("Umbrella IT Ltd", "Acme");
        assertThat(charged()).isEmpty();
    }

    @Test
    void lettersAfterADollarSignDoNotFixTheCurrency() {
        assertThat(send(billing, "Pay Acme $100", "Acme\nCiudad de México\nInvoice no. 7\nTotal due $100.00 M.N.")
                        .missing())
                .contains("currency");
    }

    @Test
    void aSellerThatIsNotTheNamedPayeeIsAQuestionThatNamesBoth() {
        Response asked =
                send(billing, "Pay Dana €33", "Initech Ltd\nInvoice no. 7\nBill to: Dana\nTotal due EUR 119.00");

        assertThat(asked.at("detail")).contains("Initech Ltd", "Dana (dana)");
        assertThat(asked.choices()).containsExactly("charge 33.00 EUR dana");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Total due 660.00                    | Pay Acme 660 GBP | 660.00 GBP |
            Total due 660.00                    | Pay Acme 660     |            | currency
            Total due $660.00                   | Pay Acme $660    | 660.00 USD |
            Total due $660.00                   | Pay Acme 660 AUD | 660.00 AUD |
            ABN 12 345 678 901, total due $660  | Pay Acme 660 AUD | 660.00 AUD |
            ABN 12 345 678 901, total due $660  | Pay Acme $660    |            | currency
            Total due 660,00 kr                 | Pay this         |            | currency
            Total due €660.00                   | Pay Acme 660 GBP |            | amount
            """)
    void aCurrencyThatThePageDoesNotFixIsMissingAndAStatedOneWins(
            String total, String instruction, String order, String missing) {
        Response preview = billing.post("/payments/preview", body(instruction, "Acme\nInvoice no. 7\n" + total));

        assertThat(preview.missing().stream().findFirst().orElse(null)).isEqualTo(missing);
        assertThat(
                        preview.at("order/amount") == null
                                ? null
                                : preview.at("order/amount") + " " + preview.at("order/currency"))
                .isEqualTo(order);
    }

    @Test
    void oneFileIsPaidOnceWhateverItIsCalledOrRaced() {
        String noNumber = "Acme\nInvoice\nTotal due EUR 119.00";

        List<Response> raced = Race.of(
                6,
                copy -> billing.post(
                        "/payments",
                        Json.write(Map.of(
                                "amount",
                                "119",
                                "currency",
                                "EUR",
                                "payee",
                                "acme",
                                "invoice_number",
                                "N-" + copy,
                                "document",
                                Map.of("text", noNumber)))));

        assertThat(raced)
                .extracting(Response::summary)
                .containsOnlyOnce("201 succeeded yes")
                .containsOnly("201 succeeded yes", "409 duplicate_invoice no");
        assertThat(charged()).containsExactly("119.00");
    }

    @ParameterizedTest
    @CsvSource({
        "Invoice no. A-7, Invoice, 202",
        "Invoice, Invoice no. A-7, 202",
        "Invoice 7, Invoice 8, 202",
        "Invoice no. 7, Invoice no. 8, 201"
    })
    void theSameAmountUnderAGuessedOrMissingNumberIsHeld(String first, String second, int status) {
        send(billing, "Pay Acme €119", BILL.replace("Invoice no. A-7", first));

        assertThat(send(support, "Pay Acme €119", BILL.replace("Invoice no. A-7", second))
                        .status())
                .isEqualTo(status);
        assertThat(charged()).hasSize(status == 201 ? 2 : 1);
    }

    @Test
    void aNumberThatReturnsInAnotherYearForAnotherAmountIsHeld() {
        send(billing, "Pay Acme €119", BILL + "\nDate: 3 May 2025");

        assertThat(send(billing, "Pay Acme €120", BILL.replace("119", "120") + "\nDate: 3 May 2025")
                        .status())
                .isEqualTo(409);
        assertThat(send(billing, "Pay Acme €120", BILL.replace("119", "120") + "\nDate: 3 May 2026")
                        .status())
                .isEqualTo(202);
        assertThat(charged()).containsExactly("119.00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '021000021', '123456789' | Routing 021000021, account 123456789     | 201
            '021000021', '123456789' | Routing 026009593, account 987654321     | 202
            '021000021', '123456789' | Account no. 123456789, ABA 026009593     | 202
            '20-20-15 55555555'      | Sort code 20-20-15, account no. 55555555 | 201
            '20-20-15 55555555'      | Sort code 20-20-15, account no. 55555556 | 202
            '20-20-15 55555555'      | IBAN GB82 WEST 1234 5698 7654 32         | 202
            '12-3456789'             | Routing 026009593, account 987654321     | 201
            """)
    void usAndUkAccountsAreCheckedAsIbansAre(String onFile, String onInvoice, int status) {
        oncall.put("/payees/acme", json("{'name': 'Acme', 'account': 'acct_acme', 'identifiers': [%s]}", json(onFile)));

        assertThat(send(billing, "Pay Acme €119", BILL + "\n" + onInvoice).status())
                .isEqualTo(status);
    }

    @Test
    void aScanIsEvidenceOnlyWithAStatedAmountAndPayee() {
        String scan = "'document': {'base64': '" + Base64.getEncoder().encodeToString(SampleInvoices.pdf("")) + "'}";

        assertThat(pay(billing, scan + ", 'payee': 'acme'").at("detail"))
                .contains("A scan or a picture is read only if the program tesseract is installed");
        assertThat(pay(billing, scan + ", 'amount': 5").missing()).contains("payee");
        Response paid = pay(billing, scan + ", 'amount': 5, 'payee': 'acme', 'invoice_number': '7'");

        assertThat(paid.at("document/unread/0")).contains("A scan was not read");
        assertThat(pay(billing, scan + ", 'amount': 5, 'payee': 'acme', 'invoice_number': '8'")
                        .at("code"))
                .isEqualTo("duplicate_invoice");
        assertThat(charged()).containsExactly("5.00");
    }

    private static Response send(Client caller, String instruction, String document) {
        return caller.post("/payments", body(instruction, document));
    }

    private static String body(String instruction, String document) {
        return Json.write(Map.of("instruction", instruction, "document", Map.of("text", document)));
    }
}
