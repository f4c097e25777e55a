package dev.paymentagent.language;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CardNumbersTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "4242424242424242",
                "card4242424242424242.",
                "5555-5555-5555-4444",
                "3782 822463 10005",
                "3056.930902.5904",
                "4222222222222",
                "6011 - 1111 - 1111 - 1117",
                "4242\u00a04242\u200b4242\n4242",
                "４２４２４２４２４２４２４２４２",
                "4 2 4 2 4 2 4 2 4 2 4 2 4 2 4 2",
                "pay 50 4242 4242 4242 4242 12 29 123",
                "42424242424242421229123",
                "504242424242424242",
                "pay_4242424242424242"
            })
    void findsACard(String text) {
        assertThat(Texts.mayHoldCard(text)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pay $4,242.42 for invoice 4242",
                "4242424242424241",
                "0000000000000000",
                "1767225600008",
                "4242 4242 and 4242 4242",
                "Refund pay_01abc4242424242424242defgh",
                "run_01abc4242424242424242defgh"
            })
    void passesOtherNumbers(String text) {
        assertThat(Texts.mayHoldCard(text)).isFalse();
    }
}
