package dev.paymentagent.workflow;

import static dev.paymentagent.workflow.Flows.CHAIN;
import static dev.paymentagent.workflow.Flows.each;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** What must hold on both databases, with workers that race, stall and die. */
@ContextConfiguration(initializers = ModelInitializer.class)
abstract class WorkflowContract extends AbstractServiceTest {

    static final Duration PAST_THE_CLAIM = Duration.ofSeconds(81);
    static final String HELD = "{'id':'a','amount':'2000'},{'id':'b','after':['a'],'amount':'2'}";

    static final String[] CALLERS = TestService.all(
            TestService.caller("shop", "client"),
            TestService.caller("other", "client"),
            TestService.caller("boss", "approver,client"));

    @Autowired
    FakeModel model;

    Flows flows;
    Client approver;

    @DynamicPropertySource
    static void callers(DynamicPropertyRegistry registry) {
        register(registry, CALLERS);
    }

    @BeforeEach
    void reset() {
        model.reset();
        connect();
    }

    void connect() {
        flows = new Flows(service, service.client().as("shop-key"));
        approver = service.client().as("boss-key");
    }

    @Test
    void aFailedStepHaltsItsDependantsAndNoOthers() {
        String id = flows.start("""
                {'id':'last','after':['mid','free'],'amount':'4'}, {'id':'big','amount':'99999'},
                {'id':'mid','after':['big'],'amount':'2'}, {'id':'free','amount':'3'}""");

        assertThat(flows.settle(id)).isEqualTo("failed: skipped failed skipped succeeded");
        Response workflow = flows.get(id);
        assertThat(each(workflow, "steps", "/skipped_because")).containsExactly("big", "", "big", "");
        assertThat(workflow.summary()).isEqualTo("200 failed yes");
        assertThat(workflow.at("final")).isEqualTo("true");
        assertThat(workflow.brakes()).containsExactly("workflow:dag stop");
        Response fired = flows.client().get("/runs?breaker=workflow:dag");
        assertThat(each(fired, "data", "/id")).containsExactly(workflow.at("steps/1/run_id"));
        assertThat(fired.at("data/0/parent_id")).isEqualTo(id);
        assertThat(fired.at("data/0/entrance")).isEqualTo("workflow");
        assertThat(flows.charges()).isEqualTo(1);
    }

    @Test
    void racingCopiesOfOnePostStartOneWorkflow() {
        Flows keyed = new Flows(service, flows.client().key("k"));

        List<Response> replies = Race.of(8, copy -> keyed.post("{'steps':[" + CHAIN + "]}"));

        assertThat(replies)
                .extracting(reply -> reply.at("id"))
                .containsOnly(replies.get(0).at("id"));
        assertThat(replies)
                .filteredOn(reply -> reply.header("Idempotent-Replayed") == null)
                .hasSize(1);
        assertThat(flows.settle(replies.get(0).at("id"))).isEqualTo("succeeded: succeeded succeeded");
        assertThat(flows.charges()).isEqualTo(2);
    }

    @Test
    void racingWorkersPayEachStepOnce() {
        List<String> ids =
                IntStream.range(0, 6).mapToObj(n -> flows.start(CHAIN)).toList();

        Race.of(4, worker -> {
            flows.work(4);
            return worker;
        });
        flows.work(3);

        assertThat(ids).extracting(flows::state).containsOnly("succeeded: succeeded succeeded");
        assertThat(flows.charges()).isEqualTo(12);
        assertThat(flows.client().get("/runs").json().path("data")).hasSize(12);
    }

    @Test
    void aDeadWorkersClaimIsTakenOverOnceItRunsOut() {
        String id = flows.start(CHAIN);
        claim(id);

        assertThat(flows.settle(id)).isEqualTo("running: running waiting");
        service.pass(PAST_THE_CLAIM);

        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded");
        assertThat(flows.charges()).isEqualTo(2);
    }

    @Test
    void aWorkerThatDiesAfterPayingDoesNotCauseASecondPayment() {
        String id = flows.start(CHAIN);
        PaymentResult paid = submit(claim(id));

        assertThat(flows.get(id).summary()).isEqualTo("200 running yes");
        service.pass(PAST_THE_CLAIM);

        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded");
        assertThat(flows.get(id).at("steps/0/payment_id"))
                .isEqualTo(((PaymentResult.AboutPayment) paid).payment().id());
        assertThat(flows.charges()).isEqualTo(2);
    }

    @Test
    void aStalledWorkerCannotPayAStepThatHasSinceFailedAndFreedItsKey() {
        String id = flows.start(CHAIN);
        StepClaimService.Claim stalled = claim(id);
        service.pass(PAST_THE_CLAIM);
        service.sandbox().switchTo(SandboxMode.DOWN);
        flows.work(1);
        service.pass(Duration.ofHours(2));
        assertThat(flows.settle(id)).isEqualTo("failed: failed skipped");
        service.sandbox().switchTo(SandboxMode.UP);

        PaymentResult late = submit(stalled);
        service.bean(StepClaimService.class).finish(stalled, late);

        assertThat(late.code()).isEqualTo(ErrorCode.NOT_PAID);
        assertThat(flows.settle(id)).isEqualTo("failed: failed skipped");
        assertThat(flows.charges()).isZero();
    }

    @Test
    void aStalledWorkersRefusalDoesNotFailAStepThatAnotherHasTaken() {
        String id = flows.start(CHAIN);
        StepClaimService.Claim stalled = claim(id);
        service.pass(PAST_THE_CLAIM);
        StepClaimService.Claim current = claim(id);

        service.bean(StepClaimService.class).finish(stalled, submit(stalled));
        assertThat(flows.charges()).isZero();
        service.bean(StepClaimService.class).finish(current, submit(current));

        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded");
        assertThat(flows.charges()).isEqualTo(2);
    }

    @Test
    void aCancelWhileTheModelThinksStopsThePayment() {
        String id = flows.start("{'id':'a','instruction':'Pay $5'}");
        model.answerWith(request -> {
            flows.cancel(id);
            return FakeModel.Reply.pay("5", "USD");
        });

        assertThat(flows.settle(id)).isEqualTo("cancelled: skipped");
        assertThat(model.count()).isEqualTo(1);
        assertThat(flows.client().get("/payments").json().path("data")).isEmpty();
        assertThat(flows.charges()).isZero();
    }

    @Test
    void aCancelThatRacesAWorkerIsTrueToTheBooks() {
        long paid = 0;
        for (int round = 0; round < 10; round++) {
            String id = flows.start(CHAIN);
            StepClaimService.Claim claim = claim(id);

            Response cancelled = (Response) Race.<Object>of(2, n -> n == 0 ? flows.cancel(id) : submit(claim))
                    .get(0);
            flows.work(2);

            boolean stopped = cancelled.at("steps/0/status").equals("skipped");
            paid += stopped ? 0 : 1;
            assertThat(flows.state(id))
                    .isEqualTo(stopped ? "cancelled: skipped skipped" : "cancelled: succeeded skipped");
            assertThat(flows.charges()).isEqualTo(paid);
        }
    }

    @Test
    void cancellingWithdrawsAHeldStep() {
        String id = flows.start(HELD);
        assertThat(flows.settle(id)).isEqualTo("running: running waiting");

        Response cancelled = flows.cancel(id);

        assertThat(cancelled.summary()).isEqualTo("200 cancelled no");
        assertThat(cancelled.at("final")).isEqualTo("true");
        assertThat(approve(id).summary()).isEqualTo("409 wrong_state no");
        assertThat(flows.cancel(id).body()).isEqualTo(cancelled.body());
        assertThat(flows.settle(id)).isEqualTo("cancelled: failed skipped");
        assertThat(flows.charges()).isZero();
    }

    @Test
    void racingRollbacksRefundEachChargeOnce() {
        String id = flows.start(CHAIN + ",{'id':'c','amount':'99999'}");
        flows.settle(id);

        Race.of(4, copy -> flows.rollBack(id));
        Response again = flows.rollBack(id);

        assertThat(each(again, "rollback", "/step")).containsExactly("b", "a");
        assertThat(each(again, "rollback", "/status")).containsOnly("refunded");
        assertThat(again.at("rolled_back")).isEqualTo("true");
        assertThat(refundsInTheBooks()).containsExactlyInAnyOrder("1.00 USD", "2.00 USD");
    }

    @Test
    void textIsForgottenOnceRetentionHasPassed() {
        model.then(FakeModel.Reply.pay("5", "USD"));
        String id = flows.start("{'id':'a','instruction':'Pay $5 for the zebra'}");
        flows.settle(id);
        service.pass(Duration.ofDays(89));
        flows.work(1);
        assertThat(flows.get(id).at("steps/0/goal")).contains("zebra");

        service.pass(Duration.ofDays(2));

        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded");
        assertThat(storedSteps() + flows.get(id).body()).doesNotContain("zebra");
        assertThat(flows.rollBack(id).at("rolled_back")).isEqualTo("true");
    }

    StepClaimService.Claim claim(String id) {
        return service.bean(StepRunner.class).claim(id).orElseThrow();
    }

    PaymentResult submit(StepClaimService.Claim claim) {
        return service.bean(StepRunner.class).submit(claim);
    }

    Response approve(String id) {
        return approver.post("/payments/" + flows.get(id).at("steps/0/payment_id") + "/approve", "");
    }

    String storedSteps() {
        return service.bean(JdbcClient.class)
                .sql("select * from workflow_steps")
                .query()
                .listOfRows()
                .toString();
    }

    List<String> refundsInTheBooks() {
        return service.sandbox().entries(Instant.EPOCH, service.clock.instant().plusSeconds(1)).stream()
                .filter(entry -> entry.kind() == PaymentKind.REFUND)
                .map(entry -> entry.money().toString())
                .toList();
    }
}
