package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.stripe.ApprovalRule;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeRequest;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stripe can hold a request for one of its own users, and carry it out by itself days later. */
class StripeApprovalTest extends AbstractStripeTest {

    @ParameterizedTest
    @ValueSource(ints = {202, 400, 402, 403, 409, 500})
    void aHeldRefundIsPendingKeepsItsAmountAndIsNeverSentAgain(int status) {
        Response charge = withNewKey().pay("100");
        ApprovalRule rule = new ApprovalRule(status);
        stripe.next(Endpoint.REFUND, rule);

        Response held = refund(shop.key("refund"), charge, "70");
        assertThat(held.summary()).isEqualTo("202 pending unknown");
        assertThat(held.at("provider_status")).isEqualTo("approval_required");
        assertThat(refund(withNewKey(), charge, "31").summary()).isEqualTo("403 policy_denied no");

        passHours(3);
        service.pass(Duration.ofDays(13));
        assertThat(refund(shop.key("refund"), charge, "70").at("status")).isEqualTo("pending");
        rule.approve();
        passHours(1);

        assertThat(now(held).summary()).isEqualTo("200 succeeded yes");
        assertThat(sent(Endpoint.REFUND)).hasSize(1);
        assertThat(refunded()).containsExactly(7000L);
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATE", "CONFIRM"})
    void aHeldChargeIsPaidOnceWhenItIsApproved(Endpoint endpoint) {
        ApprovalRule rule = new ApprovalRule(403);
        stripe.next(endpoint, rule);

        Response held = withNewKey().pay("300");
        assertThat(held.summary()).isEqualTo("202 pending unknown");
        assertThat(withNewKey().pay("201").summary()).isEqualTo("403 policy_denied no");
        passHours(30);
        rule.approve();
        passHours(1);

        assertThat(now(held).summary()).isEqualTo("200 succeeded yes");
        assertThat(sent(Endpoint.CREATE, Endpoint.CONFIRM, Endpoint.CANCEL))
                .map(FakeRequest::endpoint)
                .containsExactly(Endpoint.CREATE, Endpoint.CONFIRM);
        assertThat(charged()).containsExactly(30_000L);
    }

    @Test
    void heldRequestsDoNotOpenTheCircuitAndAreFlaggedIfNobodyApproves() {
        Response charge = withNewKey().pay("100");
        stripe.always(new ApprovalRule(403), Endpoint.REFUND);

        List<Response> held = Stream.of("1", "2", "3", "4")
                .map(amount -> refund(withNewKey(), charge, amount))
                .toList();
        assertThat(circuitState()).isEqualTo("CLOSED");
        passThreeWeeks();

        assertThat(held)
                .map(refund -> now(refund).at("status") + " " + now(refund).at("flagged"))
                .containsOnly("pending true");
        assertThat(sent(Endpoint.REFUND)).hasSize(4);
    }
}
