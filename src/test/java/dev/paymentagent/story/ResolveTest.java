package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.Response;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator resolves a pending payment by hand. An answer from the provider overrides that, even a later one. */
class ResolveTest extends AbstractStripeTest {

    @Test
    void aDebitThatIsStillProcessingCannotBeResolvedAsPaid() {
        stripe.next(Endpoint.CONFIRM, Fault.processing());
        Response debit = withNewKey().pay("50");
        passThreeWeeks();

        Response refused = resolveAsPaid(debit);

        assertThat(refused.summary()).isEqualTo("409 wrong_state unknown");
        assertThat(refused.at("detail")).contains("still working");
    }

    @Test
    void aRefundThatTheProviderDoesNotHaveCannotBeResolvedAsPaid() {
        Response refund = lostRefund();

        assertThat(resolveAsPaid(refund).at("detail")).contains("no record");
        assertThat(now(refund).at("status")).isEqualTo("pending");
    }

    @Test
    void aRefundResolvedAsPaidInAnOutageIsCorrectedAfterIt() {
        Response refund = lostRefund();
        stripe.always(Fault.unavailable());
        assertThat(resolveAsPaid(refund).at("status")).isEqualTo("succeeded");

        stripe.heal();
        passHours(1);

        assertThat(now(refund).summary()).isEqualTo("200 failed no");
        assertThat(now(refund).at("flagged")).isEqualTo("true");
        assertThat(shop.get("/payments/" + refund.at("refund_of")).at("refundable"))
                .isEqualTo("100.00");
        assertThat(refunds()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 24})
    void aChargeResolvedAsPaidFollowsItsLaterBounceAndKeepsItsApproval(int hoursUntilItBounces) {
        Response held = withNewKey().pay("450");
        stripe.next(Endpoint.CONFIRM, Fault.processing());
        boss.post("/payments/" + idOf(held) + "/approve", "{\"reason\":\"agreed\"}");
        passThreeWeeks();
        stripe.always(Fault.unavailable());
        Response resolved = resolveAsPaid(held);
        assertThat(resolved.at("review/reason") + ", " + resolved.at("resolution/reason"))
                .isEqualTo("agreed, on the statement");

        stripe.heal();
        passHours(hoursUntilItBounces);
        stripe.fail(intents().get(0).id(), "insufficient_funds");
        if (hoursUntilItBounces > 0) {
            deliver(stripe.event(
                    "payment_intent.payment_failed", intents().get(0).id()));
        }
        passHours(1);

        assertThat(now(held).summary()).isEqualTo("200 declined no");
        assertThat(now(held).at("flagged")).isEqualTo("true");
        assertThat(intents()).extracting(FakeObject::status).containsExactly("canceled");
        assertThat(withNewKey().pay("400").status())
                .as("its share of the day's limit is free")
                .isEqualTo(201);
    }

    private Response lostRefund() {
        Response charge = withNewKey().pay("100");
        stripe.always(Fault.dropRequest(), Endpoint.REFUND);
        Response refund = refund(withNewKey(), charge, "40");
        passHours(13);
        assertThat(List.of("refunded", "refund_pending", "refundable"))
                .map(now(charge)::at)
                .containsExactly("40.00", "40.00", "60.00");
        return refund;
    }

    private Response resolveAsPaid(Response payment) {
        return boss.post(
                "/payments/" + idOf(payment) + "/resolve",
                "{\"status\":\"succeeded\",\"reason\":\"on the statement\"}");
    }
}
