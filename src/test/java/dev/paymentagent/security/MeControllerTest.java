package dev.paymentagent.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.Limits;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.testing.ControllerSlice;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.MediaType;

class MeControllerTest extends ControllerSlice {

    @Autowired
    PolicyRegistry policies;

    @BeforeEach
    void setLimits() {
        Policy policy = mock(Policy.class);
        when(policy.defaultCurrency()).thenReturn(Currency.getInstance("USD"));
        when(policy.limits())
                .thenReturn(Map.of("USD", new Limits(BigDecimal.TEN, new BigDecimal("20.00"), BigDecimal.ONE, null)));
        when(policies.of(any(Caller.class))).thenReturn(policy);
    }

    @ParameterizedTest
    @ValueSource(strings = {"client", "approver", "operator"})
    void aKeyNamesItsCaller(String role) {
        assertThat(as(role, "GET /me"))
                .hasStatusOk()
                .doesNotContainHeader("Set-Cookie")
                .bodyJson()
                .isStrictlyEqualTo("""
                {name: '%s', roles: ['%1$s'], provider: 'sandbox', mode: 'test', time_zone: 'UTC', reader: 'rules', default_currency: 'USD',
                 limits: {USD: {per_payment: '10', per_day: '20.00', approval_above: '1'}},
                         tools: ['process_payment', 'refund_payment', 'find_payments', 'ask_user'], payees: '*', refunds_for: [],
                         name_payer: true, instructions: true, switched_off: []}""".formatted(role));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Bearer ", "Bearer wrong", "Basic client-key", "client-key"})
    void anythingButABearerKeyIsUnauthenticated(String authorization) {
        assertThat(mvc.get().uri("/me").header("Authorization", authorization))
                .hasStatus(401)
                .hasHeader("WWW-Authenticate", "Bearer")
                .hasContentType(MediaType.APPLICATION_PROBLEM_JSON);
    }

    @Test
    void anotherSiteIsRefusedEvenWithAKey() {
        assertReply(as("client", "GET /me").header("Origin", "https://other.example"), 403, "{code: 'forbidden'}");
    }

    @Test
    void aRouteThatIsNotListedTakesAnOperator() {
        assertOpenOnlyTo("GET /nowhere", "operator");
        assertReply(as("operator", "GET /nowhere"), 404, "{code: 'not_found'}");
        assertThat(as("operator", "PUT /me")).hasStatus(405).hasHeader("Allow", "GET");
    }
}
