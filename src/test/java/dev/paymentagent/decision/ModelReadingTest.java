package dev.paymentagent.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.caller.TrustModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The model picks among what code has found. */
class ModelReadingTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Refund $20 of order W1001                                   | W1001       | 20    | NONE      | refund 20.00 USD pay_1
            Refund $20 of order W1001                                   | order W1001 | 20    | NONE      | refund 20.00 USD pay_1
            Refund $20 of order W1001                                   | pay_1       | 20    | NONE      | refund 20.00 USD pay_1
            Refund $20 of order W1001                                   | pay_2       | 20    | SUPPORTED | ask: refund 20.00 USD pay_1
            Order W1001 came cracked. Could you refund $12.50 of it?    | W1001       | 12.50 | UNOPPOSED | ask: refund 12.50 USD pay_1
            Order W1001 came cracked. Could you refund $12.50 of it?    | W1001       | 12.50 | SUPPORTED | refund 12.50 USD pay_1
            Order W1001 came cracked. Could you refund $12.50 of it?    | W1001       | 80    | SUPPORTED | ask: refund 12.50 USD pay_1
            W1001 kostade 80 USD, jag vill ha tillbaka 15 USD           | W1001       | 15    | SUPPORTED | ask: refund 15.00 USD pay_1; refund 80.00 USD pay_1
            I was charged twice for order W1001, can you fix that       | W1001       |       | SUPPORTED | ask: refund 80.00 USD pay_1
            Refund order W1001 for the tax                              | W1001       |       | SUPPORTED | ask:
            Refund the shipping on order W1001                          | W1001       | 80    | SUPPORTED | ask:
            Refund order W1001, the lid was cracked                     | W1001       |       | SUPPORTED | ask: refund 80.00 USD pay_1
            Refund order W1001 in full, the lid was cracked             | W1001       |       | SUPPORTED | refund 80.00 USD pay_1
            """)
    void aRefundWorksFromAnOrderNumber(String text, String payment, String amount, TrustModel trust, String result) {
        String arguments = "{'payment_id': '%s', 'amount': '%s'}".formatted(payment, amount == null ? "" : amount);

        assertThat(new Engine().withModel(trust, "refund_payment", arguments).result(text))
                .isEqualTo(result);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pay Dana $50 for the logo following delivery",
                "Pay Dana $50, assuming all is well",
                "Pay Dana $50 for the job in Canadian",
                "Dana, pay $50",
                "Pay $50 for January rent",
                "Settle the outstanding bill of $50"
            })
    void aWordThatIsNotReadIsAReasonToAskByDefault(String text) {
        String arguments =
                "{'amount': '50', 'currency': 'USD', 'payee': '%s'}".formatted(text.contains("Dana") ? "Dana" : "");

        assertThat(new Engine()
                        .withModel(TrustModel.UNOPPOSED, "process_payment", arguments)
                        .result(text))
                .startsWith("ask:");
    }

    @Test
    void theModelIsShownWhatCodeFoundAndThePaymentsThatTheTextNames() {
        Engine engine = new Engine().withModel(TrustModel.NONE, "ask_user", "{'question': 'How much?'}");

        Decision decision = engine.decide("Hola, el pedido W1001 llegó roto. Quiero 12,50 USD de vuelta.");

        assertThat(engine.modelCalls.get(0).user())
                .endsWith(
                        "(Found in this message: amount 12.5 USD; payment pay_1 for order W1001, of which 80.00 USD can be refunded.)");
        assertThat(decision.outcome().message()).isEqualTo("How much?");
    }
}
