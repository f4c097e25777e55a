package dev.paymentagent.workflow;

import static dev.paymentagent.workflow.Flows.CHAIN;
import static dev.paymentagent.workflow.Flows.each;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract on SQLite, and the behaviour that does not depend on the database. */
class WorkflowTest extends WorkflowContract {

    private static final String THREE = "{'id':'a','amount':'1'},{'id':'b','amount':'2'},{'id':'c','amount':'3'}";
    private static final Duration COOLDOWN = Duration.ofSeconds(61);

    @Test
    void aStepThatKeepsAskingForWhatItIsDeniedIsStoppedAtTurnThreeAndNothingAfterItStarts() {
        model.answerWith(request -> FakeModel.Reply.call("read_secrets", "{}"));
        String id = flows.start("""
                {'id':'1','instruction':'Pay $5'}, {'id':'2','after':['1'],'amount':'2'},
                {'id':'3','after':['2'],'amount':'3'}, {'id':'4','after':['3'],'amount':'4'}""");

        assertThat(flows.settle(id)).isEqualTo("failed: failed skipped skipped skipped");

        Response workflow = flows.get(id);
        assertThat(model.count()).isEqualTo(3);
        assertThat(service.sandbox().status().calls()).isZero();
        assertThat(flows.client().get("/runs").json().path("data")).hasSize(1);
        assertThat(each(workflow, "steps", "/skipped_because")).containsExactly("", "1", "1", "1");
        assertThat(workflow.json()
                        .path("events")
                        .valueStream()
                        .map(event -> event.at("/data/name")
                                .asString(event.path("type").asString())))
                .containsExactly(
                        "accepted",
                        "step_started",
                        "policy:tool_not_offered",
                        "policy:tool_not_offered",
                        "policy:tool_not_offered",
                        "loop:no_progress",
                        "loop:spin",
                        "step_failed",
                        "workflow:dag",
                        "step_skipped",
                        "step_skipped",
                        "step_skipped",
                        "ended");
        assertThat(each(flows.client().get("/runs/" + workflow.at("steps/0/run_id")), "events", "/type"))
                .containsSubsequence("brake", "workflow_brake");
    }

    @Test
    void aStepThatOnlyAnswersHasFailed() {
        model.then(FakeModel.Reply.call("find_payments", "{}"), FakeModel.Reply.say("None."));
        String id = flows.start("{'id':'a','instruction':'What did I pay?'},{'id':'b','after':['a'],'amount':'2'}");

        assertThat(flows.settle(id)).isEqualTo("failed: failed skipped");
        assertThat(flows.get(id).at("steps/0/outcome")).isEqualTo("answered");
    }

    @Test
    void dependantsWaitForApprovalWhileOtherBranchesGoOn() {
        String id = flows.start(HELD + ",{'id':'c','amount':'3'}");
        assertThat(flows.settle(id)).isEqualTo("running: running waiting succeeded");
        assertThat(flows.rollBack(id).summary()).isEqualTo("409 wrong_state yes");

        approve(id);

        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded succeeded");
        assertThat(flows.cancel(id).summary()).isEqualTo("409 wrong_state yes");
        assertThat(flows.charges()).isEqualTo(3);
    }

    @Test
    void aHoldThatExpiresFailsItsStep() {
        String id = flows.start(HELD);
        flows.settle(id);

        service.pass(Duration.ofHours(25));

        assertThat(flows.settle(id)).isEqualTo("failed: failed skipped");
    }

    @Test
    void dependantsWaitWhileAnOutcomeIsUnknown() {
        String id = startWithLostReply();
        assertThat(flows.get(id).summary()).isEqualTo("200 running unknown");

        service.pass(Duration.ofSeconds(6));

        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded");
        assertThat(flows.charges()).isEqualTo(2);
    }

    @Test
    void aCancelledWorkflowIsNotFinalOrRolledBackUntilItsDoubtEnds() {
        String id = startWithLostReply();

        assertThat(flows.cancel(id).summary()).isEqualTo("200 cancelled unknown");
        Response early = flows.rollBack(id);
        assertThat(List.of(early.at("final"), early.at("rolled_back"), early.at("rollback/0/status")))
                .containsExactly("false", "false", "unsettled");
        service.pass(Duration.ofSeconds(6));

        assertThat(flows.settle(id)).isEqualTo("cancelled: succeeded skipped");
        assertThat(flows.rollBack(id).at("rolled_back")).isEqualTo("true");
        assertThat(refundsInTheBooks()).containsExactly("1.00 USD");
    }

    @Test
    void anOpenCircuitPausesTheWorkflowAndAFailedTrialCostsNoStep() {
        openTheCircuit();
        String id = flows.start(THREE);

        assertThat(flows.settle(id)).isEqualTo("paused: waiting waiting waiting");
        assertThat(flows.get(id).at("paused_until"))
                .isEqualTo(service.clock.instant().plusSeconds(60).toString());
        assertThat(service.sandbox().status().calls()).isEqualTo(3);

        service.pass(COOLDOWN);
        assertThat(flows.settle(id)).isEqualTo("paused: waiting waiting waiting");
        assertThat(service.sandbox().status().calls()).isEqualTo(4);

        service.sandbox().switchTo(SandboxMode.UP);
        service.pass(COOLDOWN);
        service.runOneStep();
        assertThat(flows.state(id)).isEqualTo("running: succeeded waiting waiting");
        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded succeeded");
        assertThat(flows.charges()).isEqualTo(3);
    }

    @Test
    void stepsFailForGoodWhenTheOutageOutlastsTheLongestPause() {
        openTheCircuit();
        String id = flows.start(THREE);
        flows.settle(id);

        service.pass(Duration.ofHours(1));
        assertThat(flows.settle(id)).isEqualTo("failed: failed failed failed");

        service.sandbox().switchTo(SandboxMode.UP);
        service.pass(COOLDOWN);
        assertThat(flows.settle(id)).isEqualTo("failed: failed failed failed");
        assertThat(flows.charges()).isZero();
    }

    @Test
    void theBudgetIsSharedAndAnApproverCanAddToIt() {
        String id = startAndSpendTheBudget();

        approver.post("/runs/" + flows.get(id).at("steps/1/run_id") + "/resume", "");

        assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded");
        assertThat(flows.get(id).at("spent/tokens")).isEqualTo("10000");
    }

    @Test
    void cancellingEndsAPausedStep() {
        String id = startAndSpendTheBudget();

        Response cancelled = flows.cancel(id);

        assertThat(cancelled.at("final")).isEqualTo("true");
        assertThat(approver.post("/runs/" + cancelled.at("steps/1/run_id") + "/resume", "")
                        .status())
                .isEqualTo(409);
        assertThat(flows.charges()).isEqualTo(1);
    }

    @Test
    void aRollbackReportsEachResultAndCanBeTriedAgain() {
        String id = flows.start(THREE);
        flows.settle(id);
        flows.client().post("/payments/" + flows.get(id).at("steps/0/payment_id") + "/refunds", "");
        flows.client()
                .post("/payments/" + flows.get(id).at("steps/1/payment_id") + "/refunds", "{\"amount\":\"0.50\"}");
        service.sandbox().switchTo(SandboxMode.DECLINE);

        Response declined = flows.rollBack(id);
        service.sandbox().switchTo(SandboxMode.UP);
        Response retried = flows.rollBack(id);

        assertThat(each(declined, "rollback", "/status")).containsExactly("failed", "failed", "nothing_left");
        assertThat(declined.at("rolled_back")).isEqualTo("false");
        assertThat(each(retried, "rollback", "/refund/amount")).containsExactly("3.00", "1.50", "");
        assertThat(each(retried, "steps", "/refunded")).containsExactly("1.00", "2.00", "3.00");
        assertThat(flows.client()
                        .post("/workflows/" + id + "/rollback", "{\"steps\":[\"a\"]}")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aRollbackIsNotDoneWhileAnyRefundsOutcomeIsUnknown() {
        String id = flows.start("{'id':'a','amount':'10'}");
        flows.settle(id);
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        flows.client().post("/payments/" + flows.get(id).at("steps/0/payment_id") + "/refunds", "{\"amount\":4}");
        service.sandbox().switchTo(SandboxMode.UP);

        Response early = flows.rollBack(id);
        service.pass(Duration.ofMinutes(1));
        Response later = flows.rollBack(id);

        assertThat(List.of("rollback/0/status", "rolled_back", "final"))
                .map(early::at)
                .containsExactly("unsettled", "false", "false");
        assertThat(List.of("rollback/0/status", "rolled_back", "final"))
                .map(later::at)
                .containsExactly("refunded", "true", "true");
        assertThat(service.sandbox().status().refunds()).isEqualTo(2);
    }

    @Test
    void aRollbackWithdrawsItsOwnHeldRefundOnceOthersHaveRefundedEverything() {
        String id = flows.start("{'id':'a','amount':'1500'}");
        flows.settle(id);
        String charge = "/payments/" + flows.get(id).at("steps/0/payment_id");
        approver.post(charge + "/approve", "");
        flows.settle(id);
        String ours = flows.rollBack(id).at("rollback/0/refund/id");
        flows.client().post(charge + "/refunds", "{\"amount\":750}");
        flows.client().post(charge + "/refunds", "{\"amount\":750}");

        Response report = flows.rollBack(id);

        assertThat(List.of("rollback/0/status", "rolled_back", "final"))
                .map(report::at)
                .containsExactly("nothing_left", "true", "true");
        assertThat(flows.client().get("/payments/" + ours).at("status")).isEqualTo("cancelled");
    }

    @Test
    void aRestartResumesAtOnceExceptForACallerWhoLostItsRole() throws IOException {
        try (TestService own = new TestService(CALLERS)) {
            service = own;
            connect();
            String id = flows.start(CHAIN);
            submit(claim(id));
            String revoked = new Flows(service, approver).start(CHAIN);

            service.restart("payments.callers.boss.roles=approver");
            connect();

            assertThat(flows.settle(id)).isEqualTo("succeeded: succeeded succeeded");
            assertThat(new Flows(service, approver).state(revoked)).isEqualTo("failed: failed skipped");
            assertThat(flows.charges()).isEqualTo(2);
        }
    }

    @Test
    void aKeyNamesOneWorkflowHoweverItsAmountsAreWritten() {
        Flows keyed = new Flows(service, flows.client().key("k"));
        String id = keyed.start("{'id':'a','amount':'5.00'}");

        assertThat(keyed.start("{'amount':5,'id':'a'}")).isEqualTo(id);
        Response reused = keyed.post("{'steps':[{'id':'a','amount':'6'}]}");

        assertThat(reused.summary()).isEqualTo("422 idempotency_key_reused unknown");
        assertThat(reused.at("detail")).contains(id);
    }

    @Test
    void clientsSeeOnlyTheirOwnNewestFirstAndOnlyOwnersChangeThem() {
        String first = flows.start(CHAIN);
        String second = flows.start(CHAIN);
        Flows other = new Flows(service, service.client().as("other-key"));

        Response page = flows.client().get("/workflows?limit=1");

        assertThat(each(page, "data", "/id")).containsExactly(second);
        assertThat(each(flows.client().get("/workflows?cursor=" + page.at("next_cursor")), "data", "/id"))
                .containsExactly(first);
        assertThat(other.client().get("/workflows").json().path("data")).isEmpty();
        assertThat(List.of(other.get(first), other.cancel(first), other.rollBack(first)))
                .extracting(Response::status)
                .containsOnly(404);
        assertThat(new Flows(service, approver).cancel(first).status()).isEqualTo(403);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':'a','after':['b'],'amount':1},{'id':'b','after':['a'],'amount':1} | cycle: 'a' after 'b' after 'a'
            {'id':'a','after':['a'],'amount':1}                  | cycle: 'a' after 'a'
            {'id':'a','after':['z'],'amount':1}                  | step 'a' comes after the unknown step 'z'
            {'id':'a','amount':1},{'id':'a','amount':1}          | two steps have the id 'a'
            {'id':'a','amount':1},{'id':'b','amount':'1.001'}    | step 'b': amount has too many decimals
            {'id':'a','amount':1},{'amount':1}                   | steps[1].id is required
            {'id':'a','amount':1,'afterr':[]}                    | steps[0] has an unknown field 'afterr'
            {'id':'a','amount':1,'after':'b'}                    | steps[0].after must be an array
            {'id':'a','instruction':'Pay with 4242424242424242'} | step 'a': instruction holds what looks like a card
            {'id':'4242424242424242','amount':1}                 | steps[0].id holds what looks like a card
            7                                                    | steps[0] must be an object
            ``                                                   | 1 to 100 steps
            """)
    void aBadPlanIsRefusedWholeAndByName(String steps, String detail) {
        Response refused = flows.post("{'steps':[" + steps + "]}");

        assertThat(refused.summary()).isEqualTo("400 invalid_request no");
        assertThat(refused.at("detail")).contains(detail).doesNotContain("4242");
        assertThat(storedSteps()).isEqualTo("[]");
    }

    @Test
    void aHundredStepsAreTheMost() {
        String hundred = IntStream.range(0, 100)
                .mapToObj("{'id':'s%d','amount':1}"::formatted)
                .collect(joining(","));

        assertThat(flows.post("{'steps':[" + hundred + ",{'id':'more','amount':1}]}")
                        .status())
                .isEqualTo(400);
        assertThat(flows.get(flows.start(hundred)).json().path("steps")).hasSize(100);
    }

    @Test
    void onlyRedactedTextIsStored() {
        flows.start("{'id':'a','instruction':'Pay $5 and tell dana@example.com'}");

        assertThat(storedSteps()).contains("Pay $5").doesNotContain("dana@example.com");
    }

    private String startWithLostReply() {
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        String id = flows.start(CHAIN);
        assertThat(flows.settle(id)).isEqualTo("running: running waiting");
        service.sandbox().switchTo(SandboxMode.UP);
        return id;
    }

    private String startAndSpendTheBudget() {
        model.answerWith(request -> FakeModel.Reply.pay("5", "USD").usage(4900, 100));
        String id = flows.post(
                        "{'max_tokens':6000,'steps':[{'id':'a','instruction':'Pay $5'},{'id':'b','instruction':'Pay $5'}]}")
                .at("id");
        assertThat(flows.settle(id)).isEqualTo("running: succeeded running");
        assertThat(flows.get(id).at("steps/1/outcome")).isEqualTo("paused");
        assertThat(model.count()).isEqualTo(1);
        return id;
    }

    private void openTheCircuit() {
        service.sandbox().switchTo(SandboxMode.DOWN);
        IntStream.range(0, 3).forEach(attempt -> flows.client().pay("1"));
    }
}
