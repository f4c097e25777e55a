package dev.paymentagent.story;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A workflow gets over an outage by itself, and over a decline when it is retried. */
class WorkflowRecoveryTest extends AbstractControlsTest {

    private static final String CHAIN =
            "{'id': 'a', 'amount': 1}, {'id': 'b', 'after': ['a'], 'amount': 2}, {'id': 'c', 'after': ['b'], 'amount': 3}";

    @Test
    void theFirstFailureOfAnOutageIsTriedAgain() {
        service.sandbox().switchTo(SandboxMode.DOWN);
        String flow = start(billing, CHAIN);
        assertThat(settle(flow)).isEqualTo("paused: waiting waiting waiting");
        assertThat(billing.get(flow).at("waiting_for")).isEqualTo("provider");

        service.sandbox().switchTo(SandboxMode.UP);
        service.pass(Duration.ofSeconds(1));

        assertThat(settle(flow)).isEqualTo("succeeded: succeeded succeeded succeeded");
        assertThat(charged()).containsExactly("1.00", "2.00", "3.00");
    }

    @Test
    void aRetryRunsWhatFailedOrWasSkippedAndNeverWhatWasPaid() {
        String flow = start(billing, CHAIN);
        service.runOneStep();
        service.sandbox().switchTo(SandboxMode.DECLINE);
        assertThat(settle(flow)).isEqualTo("failed: succeeded failed skipped");
        service.sandbox().switchTo(SandboxMode.UP);
        assertThat(support.post(flow + "/retry", "").status()).isEqualTo(404);

        assertThat(Race.of(4, n -> billing.post(flow + "/retry", "").status())).containsOnly(202);

        assertThat(settle(flow)).isEqualTo("succeeded: succeeded succeeded succeeded");
        assertThat(charged()).containsExactly("1.00", "2.00", "3.00");
        assertThat(billing.post(flow + "/retry", "").summary()).isEqualTo("409 wrong_state yes");
        assertThat(events("workflow.ended"))
                .extracting(event -> event.at("/data/status").asString())
                .containsExactly("failed", "succeeded");
    }

    @Test
    void aRolledBackWorkflowSaysSoAndCannotBeRetried() {
        String flow = start(billing, CHAIN);
        service.runOneStep();
        billing.post(flow + "/cancel", "");
        assertThat(billing.get(flow).at("rolled_back")).isNull();

        billing.post(flow + "/rollback", "");

        assertThat(billing.get(flow).at("rolled_back") + " " + billing.get(flow).at("rollback/0/status"))
                .isEqualTo("true refunded");
        assertThat(billing.post(flow + "/retry", "").at("detail")).contains("rolled back");
        assertThat(settle(flow)).isEqualTo("cancelled: succeeded skipped skipped");
    }

    @Test
    void aRollbackCountsARefundThatWasMadeElsewhere() {
        String flow = start(billing, "{'id': 'a', 'amount': 10}");
        settle(flow);
        String charge = billing.get("/payments").at("data/0/provider_id");
        oncall.post("/sandbox/charges/" + charge + "/refunds", json("{'webhook': false}"));

        assertThat(billing.post(flow + "/rollback", "").at("rollback/0/status")).isEqualTo("nothing_left");
        assertThat(paid(PaymentKind.REFUND)).containsExactly("10.00");
    }

    @Test
    void aWorkflowShowsWhatItWaitsFor() {
        Client agent = addCaller("agent", USD_LIMITS);
        String flow = start(
                agent,
                "{'id': 'a', 'amount': 300}, {'id': 'b', 'amount': 5, 'pay_at': '%s'}"
                        .formatted(service.clock.instant().plusSeconds(60)));
        settle(flow);
        assertThat(agent.get(flow).at("waiting_for")).isEqualTo("person");

        finance.post("/payments/" + agent.get(flow).at("steps/0/payment_id") + "/approve", "");
        assertThat(agent.get(flow).at("waiting_for")).isEqualTo("time");
        service.pass(Duration.ofMinutes(1));

        assertThat(settle(flow)).isEqualTo("succeeded: succeeded succeeded");
        assertThat(agent.get(flow).at("waiting_for")).isNull();
    }

    private static String start(Client caller, String steps) {
        return caller.post("/workflows", json("{'steps': [" + steps + "]}")).header("Location");
    }

    private String settle(String flow) {
        IntStream.range(0, 6).forEach(pass -> service.bean(WorkflowRunner.class).runOnce());
        Response state = oncall.get(flow);
        return state.at("status") + ": "
                + state.json()
                        .path("steps")
                        .valueStream()
                        .map(step -> step.path("status").asString())
                        .collect(joining(" "));
    }
}
