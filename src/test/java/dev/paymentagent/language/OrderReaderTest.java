package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import java.util.Currency;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrderReaderTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Process payment of $50                              | 50 USD  |                     |
            Process a payment of 50                             | 50 null |                     |
            Charge $50                                          | 50 USD  |                     |
            make a $50 payment                                  | 50 USD  |                     |
            Pay invoice INV-7, $50                              | 50 USD  |                     |
            Pay $50 for invoice no. 4411                        | 50 USD  |                     |
            Pay $50 for lunch                                   | 50 USD  |                     |
            Pay Dana $50                                        | 50 USD  | Dana                |
            PAY DANA €50                                        | 50 EUR  | DANA                |
            pay $50 to Dana Lee for lunch, please               | 50 USD  | Dana Lee            |
            Send José $5                                        | 5 USD   | José                |
            Could you please wire Dana fifty quid?              | 50 GBP  | Dana                |
            Hi! I’d like to pay Dr. J. O'Neil $50. Thanks       | 50 USD  | Dr. J. O'Neil       |
            Tranfser 50 dollers to Dana                         | 50 USD  | Dana                |
            I woudl like to sned Sned $50                       | 50 USD  | Sned                |
            Send Dana $50. Take it from my savings.             | 50 USD  | Dana                | my savings
            Pay Will $50                                        | 50 USD  | Will                |
            Pay An $50                                          | 50 USD  | An                  |
            Make a payment to Dana. Send her $50.               | 50 USD  | Dana                |
            Pay Dana $50 for last month's rent                  | 50 USD  | Dana                |
            Pay Dana $50 for the back wall                      | 50 USD  | Dana                |
            Make a $50 payment with Dana                        | 50 USD  | Dana                |
            Pay $50 for Dana                                    | 50 USD  | Dana                |
            pay the plumber $50                                 | 50 USD  | the plumber         |
            Send him $50                                        | 50 USD  | him                 |
            Send $50 to [email]                                 | 50 USD  | [email]             |
            pay $50 on my amex                                  | 50 USD  | my amex             |
            send $5 between x and y                             | 5 USD   | x and y             |
            wire 50 to account 7702                             | 50 null | account 7702        |
            Pay Dana $50 into her savings                       | 50 USD  | Dana, her savings   |
            Pay Dana $50 out of my savings                      | 50 USD  | Dana                | my savings
            Pay Dana $50 for lunch with my visa                 | 50 USD  | Dana                | my visa
            Use the blue card to pay $50                        | 50 USD  |                     | the blue card
            Charge Dana $50                                     | 50 USD  |                     | Dana
            """)
    void readsAnOrderWithEveryPartyItStates(String text, String amount, String payee, String source) {
        Reading reading = read(text);

        assertThat(reading.reasonToAsk()).as(text).isNull();
        assertThat(reading.kind()).isEqualTo(PaymentKind.CHARGE);
        assertThat(AmountFinderTest.show(reading.amount())).isEqualTo(amount);
        assertThat(reading.payee()).isEqualTo(payee);
        assertThat(reading.source()).isEqualTo(source);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Don’t pay Dana $50                        | NEGATION
            Pay Dana $50, just kidding                | NEGATION
            Zahle nicht 50 € an Dana                  | NEGATION
            Don't refund pay_x                        | NEGATION
            Pay Dana $50?                             | QUESTION
            should i pay dana $50                     | QUESTION
            That $50 charge is a mistake              | COMPLAINT
            Pay me $50                                | REQUEST_FOR_MONEY
            Invoice Dana $50                          | REQUEST_FOR_MONEY
            Send Dana a bill for $50                  | REQUEST_FOR_MONEY
            I paid Dana $50                           | PAST
            Pay Dana $50 on the 5th                   | FUTURE
            Pay Dana $50 for rent Friday              | FUTURE
            Settle up with Dana in two weeks, $50     | FUTURE
            Pay Dana $50 once she signs               | CONDITIONAL
            Pay Dana $50 for the work should she stay | NOT_UNDERSTOOD
            Pay Dana $50/month                        | RECURRING
            Pay Dana $50 x2                           | RECURRING
            Pay Dana $50 for the next three months    | RECURRING
            Pay Dana about $50                        | INEXACT_AMOUNT
            Pay 50 to 60 dollars                      | NOT_UNDERSTOOD
            Pay Dana 10% of $500                      | INEXACT_AMOUNT
            Refund half of pay_x                      | INEXACT_AMOUNT
            Refund the shipping on pay_x              | NOT_UNDERSTOOD
            Pay Dana $50 and Omar 20                  | SEVERAL_AMOUNTS
            Pay Dana $50, I mean 60                   | SEVERAL_AMOUNTS
            pay dana and omar $50                     | NOT_UNDERSTOOD
            Pay Dana $50 and the plumber              | NOT_UNDERSTOOD
            Pay $50 and send a payment to Dana        | NOT_UNDERSTOOD
            Refund pay_a and pay_b                    | SEVERAL_ORDERS
            Refund pay_x. Pay Dana $5.                | UNCLEAR_DIRECTION
            Pay $1.234                                | UNCLEAR_AMOUNT
            Pay 50 to Dana in euros                   | UNCLEAR_AMOUNT
            Refund pay_x for 20                       | NOT_UNDERSTOOD
            Pay invoice 4411                          | NO_AMOUNT
            ``                                        | UNKNOWN_DIRECTION
            Transfer of $50                           | UNKNOWN_DIRECTION
            I want $50 paid                           | UNKNOWN_DIRECTION
            pay dana $5 for tea and omar for cake     | NOT_UNDERSTOOD
            Pay Dana 3 for 50                         | SEVERAL_AMOUNTS
            Pay Dana $50 for lunch in a moment        | FUTURE
            Pay Dana $50 for rent going forward       | RECURRING
            I would like $50 sent to Dana             | UNKNOWN_DIRECTION
            Charge is $50                             | UNKNOWN_DIRECTION
            Send Dana a $50 voucher                   | NOT_UNDERSTOOD
            Send $50 abroad                           | NOT_UNDERSTOOD
            Pay $50 for lunch without the card        | NOT_UNDERSTOOD
            """)
    void saysWhyItWillNotPay(String text, ReasonToAsk doubt) {
        assertThat(read(text).reasonToAsk()).as(text).isEqualTo(doubt);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Settle up with Dana, $50",
                "Zahle 50 € an Dana",
                "I owe Dana fifty bucks",
                "Pay Dana $50 incl VAT"
            })
    void leavesHarmlessTextsToTheModelWithWhatItSaw(String text) {
        Reading reading = OrderReader.read(text, Currency.getInstance("USD"), List.of("Dana"))
                .reading();

        assertThat(reading.reasonToAsk()).isEqualTo(ReasonToAsk.NOT_UNDERSTOOD);
        assertThat(reading.amount().value()).isEqualByComparingTo("50");
        assertThat(reading.payee()).isEqualTo("Dana");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Refund PAY_01X                      |        | pay_01x |      |
            Refund $20 of pay_01x               | 20 USD | pay_01x |      |
            Please issue a refund for pay_01x   |        | pay_01x |      |
            refund the payment to Dana          |        |         | Dana |
            Refund Dana's payment               |        |         | Dana |
            Refund invoice INV-7                |        |         |      | INV-7
            refund my last payment              |        |         |      |
            """)
    void readsARefund(String text, String amount, String id, String payee, String reference) {
        Reading reading = read(text);

        assertThat(reading.kind()).isEqualTo(PaymentKind.REFUND);
        assertThat(reading.reasonToAsk()).as(text).isNull();
        assertThat(reading.amount() == null ? null : AmountFinderTest.show(reading.amount()))
                .isEqualTo(amount);
        assertThat(reading.paymentIds()).isEqualTo(id == null ? List.of() : List.of(id));
        assertThat(reading.payee()).isEqualTo(payee);
        assertThat(reading.reference()).isEqualTo(reference);
    }

    @ParameterizedTest
    @CsvSource({
        "Give Dana her $50 back, UNCLEAR_DIRECTION", "Send back $50, UNCLEAR_DIRECTION",
                "Reimburse Dana $50, UNCLEAR_DIRECTION",
        "Return $50 to Dana, UNCLEAR_DIRECTION", "Return $50 of pay_1a, UNCLEAR_DIRECTION",
                "Find my payment to Dana and refund it, QUESTION"
    })
    void moneyGoingBackIsNeverACharge(String text, ReasonToAsk doubt) {
        assertThat(read(text).kind()).isEqualTo(PaymentKind.REFUND);
        assertThat(read(text).reasonToAsk()).as(text).isEqualTo(doubt);
    }

    @ParameterizedTest
    @CsvSource({
        "Was I charged for INV-7?, true,",
        "Did I pay Dana yesterday?, true, Dana",
        "What did I pay?, true,",
        "show my payments to Dana, true, Dana",
        "status of pay_x, true,",
        "Is it raining?, false,"
    })
    void knowsQuestionsAboutPayments(String text, boolean aboutPayments, String payee) {
        Reading reading = read(text);

        assertThat(reading.reasonToAsk()).isEqualTo(ReasonToAsk.QUESTION);
        assertThat(reading.asksAboutPayments()).isEqualTo(aboutPayments);
        assertThat(reading.payee()).isEqualTo(payee);
    }

    @Test
    void keepsTheAmountOfADoubtfulOrderButNotOfARefusal() {
        assertThat(read("Pay $50, no rush").amount().value()).isEqualByComparingTo("50");
        assertThat(read("Never pay $50").amount()).isNull();
    }

    private static Reading read(String text) {
        return OrderReader.read(text, Currency.getInstance("USD")).reading();
    }
}
