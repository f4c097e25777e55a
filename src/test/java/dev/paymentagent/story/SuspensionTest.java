package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A stolen key can leave work waiting. Suspending its caller stops that work too. */
class SuspensionTest extends AbstractControlsTest {

    private static final String REASON = json("{'reason': 'The key was stolen.'}");
    private static final String TWO_STEPS =
            json("{'steps': [{'id': 'a', 'amount': '3'}, {'id': 'b', 'amount': '4', 'after': ['a']}]}");

    @Test
    void aYearOfScheduledPaymentsDoesNotStartToPayWhenItsCallerIsReinstated() {
        List<Response> scheduled =
                IntStream.rangeClosed(1, 365).mapToObj(this::scheduleInDays).toList();
        String workflow = billing.key("flow").post("/workflows", TWO_STEPS).at("id");

        Response suspended = suspend("billing");
        oncall.post("/callers/billing/reinstate", REASON);
        work(Duration.ZERO);

        assertThat(suspended.at("now_held/scheduled_payments")).isEqualTo("365");
        assertThat(suspended.at("now_held/waiting_steps")).isEqualTo("2");
        assertThat(billing.get("/workflows/" + workflow).at("waiting_for")).isEqualTo("person");
        assertThat(approve(finance, scheduled.get(1)).summary()).isEqualTo("202 scheduled no");
        for (int day = 0; day < 4; day++) {
            work(Duration.ofDays(1));
        }
        assertThat(charged()).containsExactly("20.00");
        assertThat(now(scheduled.get(1)).at("status")).isEqualTo("succeeded");
    }

    @Test
    void anOperatorRejectsAllOfOneCallersWaitingWorkAtOnce() {
        Response scheduled = scheduleInDays(1);
        Response held = billing.pay("2000");
        Response anothers = support.pay("2000");
        String workflow = billing.key("flow").post("/workflows", TWO_STEPS).at("id");

        assertThat(finance.post("/callers/billing/reject", REASON).status()).isEqualTo(403);
        assertThat(oncall.post("/callers/nobody/reject", REASON).status()).isEqualTo(404);
        Response rejected = oncall.post("/callers/billing/reject", REASON);

        assertThat(rejected.at("payments") + " " + rejected.at("workflows")).isEqualTo("2 1");
        assertThat(Stream.of(scheduled, held).map(payment -> now(payment).at("cause")))
                .containsOnly("rejected");
        assertThat(now(anothers).at("status")).isEqualTo("awaiting_approval");
        assertThat(billing.get("/workflows/" + workflow).at("status")).isEqualTo("cancelled");
        work(Duration.ofDays(1));
        assertThat(charged()).isEmpty();
    }

    @Test
    void aScheduledPaymentCountsWhenItIsOrderedAndOnlyThen() {
        putBudget("few", "'window': 'day', 'max_count': 2");

        assertThat(IntStream.of(1, 1, 3).mapToObj(days -> scheduleInDays(days).status()))
                .containsExactly(202, 202, 403);
        work(Duration.ofDays(1));
        work(Duration.ofSeconds(5));

        assertThat(billing.pay("1").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("20.00", "20.00", "1.00");
    }

    @Test
    void bothApprovalsLapseWhenTheSecondApproverIsSuspended() {
        Client agent = addCaller("agent", USD_LIMITS);
        Response held = pay(
                agent,
                "'amount': '450', 'pay_at': '%s'",
                service.clock.instant().plusSeconds(3600));
        approve(finance, held);
        assertThat(approve(controller, held).summary()).isEqualTo("202 scheduled no");

        suspend("controller");
        work(Duration.ofHours(1));

        assertThat(now(held).at("status")).isEqualTo("awaiting_approval");
        assertThat(now(held).at("hold/first_approval/by")).isNull();
        assertThat(approve(finance, held).summary()).isEqualTo("202 awaiting_approval no");
        assertThat(charged()).isEmpty();
    }

    private Response scheduleInDays(int days) {
        return pay(
                billing,
                "'amount': '20', 'pay_at': '%s'",
                service.clock.instant().plus(Duration.ofDays(days)));
    }

    private void work(Duration time) {
        service.pass(time);
        service.bean(WorkflowRunner.class).runOnce();
    }
}
