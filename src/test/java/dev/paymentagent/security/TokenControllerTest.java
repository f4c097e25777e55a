package dev.paymentagent.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.ControllerSlice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenControllerTest extends ControllerSlice {

    @Test
    void onlyAClientMakesOrEndsAToken() {
        assertOpenOnlyTo("POST /tokens", "client");
        assertOpenOnlyTo("DELETE /tokens/tok_1", "client");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'expires_in': 'PT1H'}                                              | customer is required
            {'customer': 'cus_1'}                                               | expires_in is required
            {'customer': 'cus_1', 'expires_in': 'PT24H1S'}                      | expires_in must be from one second to one day
            {'customer': 'cus_1', 'expires_in': 86401}                          | expires_in must be from one second to one day
            {'customer': 'cus_1', 'expires_in': 0}                              | expires_in must be from one second to one day
            {'customer': 'cus_1', 'expires_in': {}}                             | expires_in must be from one second to one day
            {'customer': 'cus_1', 'expires_in': '15 minutes'}                   | expires_in must be from one second to one day
            {'customer': 'cus_1', 'expires_in': 60, 'max_amount': '5'}          | max_amount and currency must be sent together
            {'customer': 'cus_1', 'expires_in': 60, 'currency': 'USD'}          | max_amount and currency must be sent together
            {'customer': 'Jane <jane@example.com>', 'expires_in': 60}           | one e-mail address with nothing around it
            {'customer': 'none', 'expires_in': 60}                              | customer must be one id
            """)
    void aBadRequestIsRefusedWithItsCause(String body, String cause) {
        assertThat(as("client", "POST /tokens", body)).hasStatus(400).bodyText().contains(cause);
    }
}
