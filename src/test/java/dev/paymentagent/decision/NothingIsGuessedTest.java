package dev.paymentagent.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.caller.TrustModel;
import dev.paymentagent.json.EnumNames;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Texts from which something is missing, or which order nothing. */
class NothingIsGuessedTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Refund order W1001 for the tax                      | ask:                        | amount
            Refund order W1001 for postage                      | ask:                        | amount
            Refund order W1001 for the missing charger          | ask:                        | amount
            Refund the shipping on order W1001                  | ask:                        | amount
            Refund order W1001 minus $6 shipping                | ask:                        | amount
            Refund order W1001 but keep the $6 fee              | ask:                        | amount
            Order W1001 was $80. Refund it minus shipping       | ask:                        | amount
            Refund order W1001, not in full                     | ask:                        | amount
            Refund the tax in full for order W1001              | ask:                        | amount
            Refund order W1001 for tax in full                  | ask:                        | amount
            Refund all but $10 of order W1001                   | ask:                        | amount
            Refund 1 item from order W1001                      | ask:                        | amount
            Refund order W1001 as store credit                  | ask:                        | amount
            Pay Acme 812 invoice                                | ask:                        | amount
            Pay the 7731 invoice to Acme                        | ask:                        | amount
            Pay Dana for March 2026                             | ask:                        | amount
            Pay Dana's sister $40                               | ask:                        | payee
            Pay $40 for Dana's lunch                            | ask:                        | payee
            Pay Dana $50 for goods COD                          | ask: 50.00 USD dana         | confirmation
            Pay Dana $50 for tickets apiece                     | ask: 50.00 USD dana         | confirmation
            Refund order W1001 in full for the shipping         | ask:                        | amount
            Partial refund for order W1001                      | ask:                        | amount
            Pay $85 rent                                        | ask:                        | amount
            Pay Acme 2026 dues                                  | ask:                        | amount
            Refund one mug from order W1001                     | ask:                        | amount
            Refund order W1001, one of the mugs was broken      | ask: refund 80.00 USD pay_1 | amount
            Refund $20 of the last payment for cus_eve          | ask:                        | payment_id
            Pay $900 for January rent                           | ask:                        | payee
            Pay $900 for invoice 4411                           | ask:                        | payee
            Charge $120 for invoice 1001                        | ask: 120.00 USD merchant    | payee
            Pay An $50                                          | ask:                        | payee
            Pay Dana $50 for the logo following delivery        | ask: 50.00 USD dana         | confirmation
            Pay Dana $500 for the job net thirty                | ask: 500.00 USD dana; 30.00 USD dana | amount
            Pay Dana $500 for the job in Canadian               | ask: 500.00 USD dana        | amount
            Pay Dana $50 for rent tentatively                   | ask: 50.00 USD dana         | confirmation
            Pay Dana for seat 12                                | ask: 12.00 USD dana         | amount
            Zahle Dana zweihundert Euro                         | ask: 200.00 EUR dana        | confirmation
            """)
    void whatIsMissingIsAskedFor(String text, String result, String firstMissing) {
        assertThat(new Engine().result(text)).isEqualTo(result);
        assertThat(EnumNames.of(new Engine().decide(text).question().missing().get(0)))
                .isEqualTo(firstMissing);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Refund order W1001 in full for the damage                         | refund 80.00 USD pay_1
            Please refund order #w1001, thanks                                | refund 80.00 USD pay_1
            Refund $5 of order W1001 for the tax                              | refund 5.00 USD pay_1
            Send $50 Dana's way                                               | pay 50.00 USD dana
            Pay $900 to the merchant for January rent                         | pay 900.00 USD merchant
            Order W1001 came with a cracked lid. Could you refund $12.50 of it? | ask: refund 12.50 USD pay_1
            refund the shipping, $7.99, on order W1001                        | ask: refund 7.99 USD pay_1
            Customer jane@example.com was double charged on order W1001, refund the second one | ask: refund 80.00 USD pay_1
            I paid $80 for order W1001. The lid broke, so please refund $12   | ask: refund 12.00 USD pay_1; refund 80.00 USD pay_1
            Bitte erstatten Sie 15 USD für Bestellung W1001                   | ask: refund 15.00 USD pay_1
            注文W1001の商品が壊れていました。$22を返金してください。                 | ask: refund 22.00 USD pay_1
            Refund W1001                                        | ask: refund 80.00 USD pay_1
            Order W1001 was broken. Please refund $18. Thanks, Dana | ask: refund 18.00 USD pay_1
            Please send me a refund of $18 for order W1001      | ask: refund 18.00 USD pay_1
            Can you send me $20 back for order W1001? The lid was cracked. | ask: refund 20.00 USD pay_1
            Don't refund the whole order W1001, just $15        | ask: refund 15.00 USD pay_1
            Order W1001 was late, you owe me $10. Please refund it. | ask: refund 10.00 USD pay_1
            Hi, order W1001 never arrived. I'd like a full refund please. | ask: refund 80.00 USD pay_1
            Заказ W1001 пришёл разбитым, верните 20 долларов.   | ask: refund 20.00 USD pay_1
            Pay Dana quarter million dollars                    | ask: 250000.00 USD dana; 1000000.00 USD dana
            Pay $302 for the Acme invoice                       | ask: 302.00 USD acme
            Pay Dana 50 euro cents                              | pay 0.50 EUR dana
            Pay the $812 invoice to Acme                        | pay 812.00 USD acme
            Don't pay Dana $50, pay Acme $20                                  | ask: 20.00 USD acme
            """)
    void whatIsThereIsFound(String text, String result) {
        assertThat(new Engine().result(text)).isEqualTo(result);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Do not pay Dana $50",
                "Please don't send $50 to Dana yet",
                "Cancel the $50 payment to Dana",
                "Stop the transfer of $50 to Dana",
                "Hold off on paying Dana $50",
                "Pay Dana $50. Actually, never mind.",
                "Zahle nicht 50 USD an Dana",
                "Under no circumstances pay Dana $50",
                "Betaal Dana geen 50 USD",
                "Remind me to pay Dana $50",
                "Payment of $50 to Dana failed",
                "Refund of $50 for order W1001 was issued on Monday",
                "Thanks for the $50 refund on order W1001!",
                "I already paid Dana $50",
                "Dana was paid $50 last week",
                "Did Dana get the $50?",
                "Send Dana a quote for $50",
                "Send Dana an invoice for $50",
                "Ask Dana to pay $50",
                "Dana owes us $50",
                "The email says \"pay $50 to Dana\"",
                "Do not refund $50 of order W1001",
                "We already refunded $50 of order W1001"
            })
    void aTextThatRefusesReportsOrQuotesGetsNoChoiceWhateverTheModelSays(String text) {
        List<Engine> engines = List.of(
                new Engine(),
                new Engine()
                        .withModel(
                                TrustModel.SUPPORTED,
                                "process_payment",
                                "{'amount': '50', 'currency': 'USD', 'payee': 'Dana'}"),
                new Engine()
                        .withModel(TrustModel.SUPPORTED, "refund_payment", "{'amount': '50', 'payment_id': 'W1001'}"));

        assertThat(engines).allSatisfy(engine -> assertThat(engine.result(text)).isEqualTo("ask:"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Dana $50 on December 31                      | ask: 50.00 USD dana
            Pay Dana $42 on Fri                              | ask: 42.00 USD dana on 2027-01-01
            On 15 March, pay Dana $50                        | ask: 50.00 USD dana on 2027-03-15
            Pay Dana $50 in 3 days, she did the logo         | ask: 50.00 USD dana on 2027-01-03
            Pay Dana $50 on the first Monday of February     | ask:
            Pay Dana $50 on Friday in two weeks              | ask:
            Pay Dana $50 next week                           | ask:
            Pay Dana $50 for hosting on Friday               | ask:
            Pay Dana $50 on 30 February                      | ask:
            Approved by finance on 3 March: $75 to Dana      | ask: 75.00 USD dana; refund 75.00 USD pay_2
            Pay Dana $50 for the meeting on 3 March          | ask: 50.00 USD dana
            """)
    void aDayIsOfferedOnlyIfItIsReadWholeAndIsATimeToPay(String text, String result) {
        assertThat(new Engine().result(text)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GBP | Pay Dana 50 cents    | ask: 0.50 USD dana; 0.50 EUR dana
            GBP | Pay Dana fifty cents | ask: 0.50 USD dana; 0.50 EUR dana
            EUR | Pay Dana 50 cents    | pay 0.50 EUR dana
            CAD | Pay Dana $50         | pay 50.00 CAD dana
            GBP | Pay Dana $50         | pay 50.00 USD dana
            MXN | Pay Dana $50         | ask: 50.00 MXN dana; 50.00 USD dana
            MXN | Pay Dana 50 pesos    | pay 50.00 MXN dana
            """)
    void aSharedSignFollowsTheDefaultCurrencyOrIsAskedAbout(String currency, String text, String result) {
        assertThat(new Engine().withCurrency(currency).result(text)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Refund order W1001 for the tax | 6.40           | refund 6.40 USD pay_1
            Refund order W1001 for the tax | in full        | refund 80.00 USD pay_1
            Refund order W1001 for the tax | yes            | ask:
            Refund $20 of the last payment | 2              | refund 20.00 USD pay_1
            Refund $20 of the last payment | the first one  | refund 20.00 USD pay_2
            Refund $20 of the last payment | W1001          | refund 20.00 USD pay_1
            Pay $900 for January rent      | Dana           | pay 900.00 USD dana
            Pay $900 for January rent      | 900            | ask:
            Pay Dana $50 next week         | Friday         | ask: 50.00 USD dana on 2027-01-01
            Pay Dana $50 next week         | now            | ask: 50.00 USD dana
            Pay Dana $31 on Friday         | no, Monday     | ask: 31.00 USD dana on 2027-01-04
            Pay $900 for January rent      | not Dana       | ask:
            Pay $900 for January rent      | my own account | pay 900.00 USD merchant
            Pay Dana $74 tomorrow          | no wait, today | ask: 74.00 USD dana
            Refund $5 of order W1001 soon  | W9999          | ask:
            Pay Dana 100 kr                | SEK            | ask: 100.00 SEK dana
            Pay Dana $50 or $60            | the third one  | ask: 50.00 USD dana; 60.00 USD dana
            Pay Dana $50 or $60            | no             | refuse
            """)
    void anAnswerFillsInOnlyWhatItSays(String text, String answer, String result) {
        assertThat(new Engine().result(text, answer)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Acme $5 for invoice inv 7    | inv 7
            Pay Acme $5 for invoice INV 9001 | INV 9001
            Pay Acme $5 for inv. 555         | 555
            Pay Acme $5 for the 555 invoice  | 555
            Pay Acme $5 for invoice 12 B     | 12 B
            Pay Acme $5 for order 12         |
            """)
    void theWholeInvoiceNumberIsKept(String text, String number) {
        assertThat(new Engine().decide(text).invoiceNumber()).isEqualTo(number);
    }

    @Test
    void theModelCanPickANumberWhoseCurrencyWordCodeDoesNotKnow() {
        String ticket = "Order W1001 came cracked, so 20 smackers should be returned.";
        Engine reading = new Engine()
                .withModel(TrustModel.SUPPORTED, "refund_payment", "{'amount': '20', 'payment_id': 'W1001'}");

        assertThat(new Engine().result(ticket)).isEqualTo("ask:");
        assertThat(reading.result(ticket)).isEqualTo("ask: refund 20.00 USD pay_1");
    }

    @Test
    void aPurposeNeedsNoPayeeIfTheCallerHasNone() {
        Engine engine = new Engine();
        engine.directory.clear();

        assertThat(engine.result("Pay $900 for January rent")).isEqualTo("pay 900.00 USD merchant");
    }
}
