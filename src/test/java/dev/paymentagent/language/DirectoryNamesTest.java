package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import java.util.Currency;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DirectoryNamesTest {

    private static final Currency USD = Currency.getInstance("USD");
    private static final List<String> DIRECTORY = List.of(
            "Amazon",
            "Amazon for Business",
            "Acme",
            "Acme Inc.",
            "Marks and Spencer",
            "Save the Children",
            "Doctors Without Borders",
            "Acme (UK) Ltd",
            "Nestlé S.A.",
            "Yahoo!",
            "Daily Planet",
            "Studio 54",
            "7-Eleven",
            "3M",
            "99 Cents Only",
            "Five Guys",
            "Dollar General",
            "Refund Experts",
            "Not On The High Street",
            "Toys \"R\" Us",
            "Johnson & Johnson",
            "Next",
            "Monday",
            "Pay by Phone",
            "Guess?",
            "Back Market",
            "Joe's Payment",
            "E*Trade",
            "Smith, Jones and Partners",
            "株式会社 山田",
            "Visa",
            "Will",
            "Acme EUR");

    static List<String> directory() {
        return DIRECTORY;
    }

    @ParameterizedTest
    @MethodSource("directory")
    void theLongestNameIsThePayeeAndTheRestIsReadAroundIt(String name) {
        for (String order : List.of(
                "Pay $80 to %s", "Pay %s $80", "Please send $80 to %s for the taxi, thanks", "pay 80 dollars to %s")) {
            Reading reading =
                    OrderReader.read(order.formatted(name), USD, DIRECTORY).reading();

            assertThat(reading.reasonToAsk()).as(order).isNull();
            assertThat(reading.kind()).isEqualTo(PaymentKind.CHARGE);
            assertThat(reading.payee()).isEqualTo(name);
            assertThat(reading.amount().value()).isEqualByComparingTo("80");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pay $80 to amazon for business        | amazon for business |
            Pay $80 to Amazon for lunch           | Amazon              |
            Pay $80 to Amazon Web Services        | Amazon              | NOT_UNDERSTOOD
            Pay Acme EUR 80                       | Acme                |
            Pay Daily Planet $80 daily            | Daily Planet        | RECURRING
            Pay Acme $80 next Monday              | Acme                | FUTURE
            Do not pay Not On The High Street $80 |                     | NEGATION
            Pay Studio 54                         | Studio 54           | NO_AMOUNT
            Pay $80 to Yahoo! and Acme            | Yahoo!              | SEVERAL_ORDERS
            """)
    void aNameHidesNothingThatTheRestOfTheTextSays(String text, String payee, ReasonToAsk doubt) {
        Reading reading = OrderReader.read(text, USD, DIRECTORY).reading();

        assertThat(reading.reasonToAsk()).isEqualTo(doubt);
        assertThat(reading.payee()).isEqualTo(payee);
    }
}
