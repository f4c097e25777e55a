package dev.paymentagent.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.assertArg;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.CustomerService;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.run.RecordQuota;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@WebMvcTest(WorkflowController.class)
@Import({WorkflowPlanner.class, WorkflowService.class, WorkflowPresenter.class, ImportedSteps.class})
@EnableConfigurationProperties(WorkflowSettings.class)
@MockitoBean(
        types = {
            WorkflowRepository.class,
            WorkflowEventRepository.class,
            WorkflowStateMachine.class,
            StepOutcomeTracker.class,
            StepPayments.class,
            RollbackService.class,
            RecordQuota.class,
            Locks.class,
            Ids.class
        })
class WorkflowControllerTest extends ControllerSlice {

    private static final String ID = "wf_" + "1".repeat(26);
    private static final String OLDER_ID = "wf_" + "0".repeat(26);
    private static final String ONE_STEP = "{'steps': [{'id': 'a', 'amount': 5, 'currency': 'USD'}]}";
    private static final Step WAITING = new Step("a", List.of(), null, Step.Status.WAITING, null, null, null, null);
    private static final Step FAILED = WAITING.failed(null, "It failed.");

    @Autowired
    private WorkflowRepository repository;

    @Autowired
    private WorkflowStateMachine stateMachine;

    @Autowired
    private StepOutcomeTracker outcomes;

    @Autowired
    private RollbackService rollbacks;

    @BeforeEach
    void stubTheDatabase(
            @Autowired Transactions transactions, @Autowired Ids ids, @Autowired CustomerService customers) {
        when(customers.resolve(any(AgentRequest.class))).then(call -> call.getArgument(0));
        when(transactions.write(any()))
                .then(call -> call.<Supplier<?>>getArgument(0).get());
        when(ids.next("wf")).thenReturn(ID);
        when(repository.spent(any())).thenReturn(ModelBudget.NONE);
        when(sandbox.defaultPayer()).thenReturn(Optional.of(SandboxProvider.DEFAULT_PAYER));
    }

    @Test
    void onlyClientsChangeWorkflowsAndEveryRoleReadsThem() {
        assertOpenOnlyTo("POST /workflows", "client");
        assertOpenOnlyTo("POST /workflows/" + ID + "/cancel", "client", "operator");
        assertOpenOnlyTo("POST /workflows/" + ID + "/rollback", "client");
        assertOpenOnlyTo("GET /workflows", "client", "approver", "operator", "admin");
        assertOpenOnlyTo("GET /workflows/" + ID, "client", "approver", "operator", "admin");
    }

    @Test
    void aNewWorkflowIsAcceptedWithItsLocationAndTheDefaultBudget() {
        acceptAs(ID);

        assertThat(as("client", "POST /workflows", ONE_STEP))
                .hasStatus(202)
                .hasHeader("Location", "/workflows/" + ID)
                .doesNotContainHeader("Idempotent-Replayed")
                .bodyJson()
                .doesNotHavePath("$.rollback")
                .isLenientlyEqualTo("""
                        {status: 'running', charged: 'no', final: false, budget: {cost_usd: '1.00', tokens: 200000},
                         steps: [{id: 'a', status: 'waiting', payment_id: null}]}""");
    }

    @Test
    void aRepeatIsMarkedAndADifferentBodyIsRefused() {
        acceptAs(OLDER_ID);
        assertThat(as("client", "POST /workflows", ONE_STEP).header("Idempotency-Key", "k"))
                .hasStatus(202)
                .hasHeader("Location", "/workflows/" + OLDER_ID)
                .hasHeader("Idempotent-Replayed", "true");

        doReturn(stored(OLDER_ID, "client", WAITING, false)).when(stateMachine).accept(any(), any());
        assertReply(
                as("client", "POST /workflows", ONE_STEP).header("Idempotency-Key", "k"),
                422,
                "{code: 'idempotency_key_reused', charged: 'unknown'}");
    }

    /** The released version stored this fingerprint for the same body. */
    @Test
    void theFingerprintIsThatOfTheReleasedVersion() {
        acceptAs(ID);

        assertThat(as("client", "POST /workflows", """
                {'max_cost_usd': '0.50', 'max_tokens': 1e3, 'steps': [
                 {'id': 'c', 'after': ['b', 'a', 'b'], 'instruction': ' Pay $5 ', 'reference': 'r'},
                 {'id': 'b', 'amount': '2.50', 'currency': 'eur', 'payee': 'Dana', 'customer': 'cus_1', 'payment_method': 'pm_1',
                  'payment_method_type': 'sepa_debit', 'mandate': 'm'},
                 {'id': 'a', 'amount': 1, 'currency': 'USD'}]}""")).hasStatus(202);

        verify(stateMachine)
                .accept(
                        any(),
                        assertArg(plan -> assertThat(plan.fingerprint())
                                .isEqualTo("9643bec9299ca655b469ecd0c688c20093719bc918e506a3a12f901acddb6001")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                    | steps is required
            {'steps': [null]}                                     | steps[0] must be an object
            {'steps': [{'id': 'a'}]}                              | step 'a': instruction or amount is required
            {'steps': [{'id': 'a', 'amount': 'five'}]}            | steps[0].amount must be a positive decimal
            {'steps': [{'id': 'a', 'after': ['x\\ty']}]}          | steps[0].after must be at most 64 printable characters
            {'steps': [{'id': 'a', 'amount': 1}], 'max_tokens': 0} | max_tokens must be more than zero
            """)
    void aBadBodyIsRefusedWithItsFieldAndNothingIsStored(String body, String detail) {
        assertThat(as("client", "POST /workflows", body))
                .hasStatus(400)
                .bodyJson()
                .extractingPath("$.detail")
                .asString()
                .startsWith(detail);
        verifyNoInteractions(stateMachine);
    }

    @Test
    void aRealProviderNeedsAKeyAndALongInstructionIsTooLarge() {
        assertReply(
                as("client", "POST /workflows", "{'steps': [{'id': 'a', 'instruction': '" + "x".repeat(2001) + "'}]}"),
                413,
                "{code: 'too_large'}");
        when(sandbox.simulated()).thenReturn(false);
        assertReply(as("client", "POST /workflows", ONE_STEP), 400, "{code: 'idempotency_key_required'}");
    }

    @Test
    void aClientCannotSeeAnotherCallersWorkflowButAnOperatorCan() {
        stored(ID, "other", WAITING, false);

        assertReply(as("operator", "GET /workflows/" + ID), 200, "{id: '" + ID + "', caller: 'other'}");
        for (String route : List.of("GET /workflows/%s", "POST /workflows/%s/cancel", "POST /workflows/%s/rollback")) {
            assertReply(as("client", route.formatted(ID)), 404, "{code: 'not_found'}");
        }
    }

    @Test
    void aListIsPagedAndChecksItsCursor() {
        stored(ID, "client", WAITING, false);
        when(repository.newestIds("client", null, 2)).thenReturn(List.of(ID, OLDER_ID));

        assertReply(
                as("client", "GET /workflows?limit=1"),
                200,
                "{data: [{id: '%s'}], next_cursor: '%s'}".formatted(ID, ID));
        assertReply(as("client", "GET /workflows?cursor=" + Samples.RUN_ID), 400, "{code: 'invalid_request'}");
    }

    @Test
    void cancellingIsRepeatableButAnEndedWorkflowIsAConflict() {
        stored(ID, "client", FAILED, true);
        assertReply(as("client", "POST /workflows/" + ID + "/cancel"), 200, "{status: 'cancelled', final: true}");

        stored(ID, "client", FAILED, false);
        assertReply(
                as("client", "POST /workflows/" + ID + "/cancel"),
                409,
                "{code: 'wrong_state', charged: 'no', final: true}");
    }

    @Test
    void onlyAnEndedWorkflowIsRolledBack() {
        stored(ID, "client", WAITING, false);
        assertReply(as("client", "POST /workflows/" + ID + "/rollback"), 409, "{code: 'wrong_state', final: false}");

        Workflow ended = stored(ID, "client", FAILED, false);
        var entry = new Rollback.Entry(
                FAILED, Samples.payment("client", PaymentStatus.PENDING), Rollback.Status.UNSETTLED, null);

        when(rollbacks.rollBack(any(), any())).thenReturn(new Rollback(ended, List.of(entry)));
        assertReply(
                as("client", "POST /workflows/" + ID + "/rollback"),
                200,
                "{final: false, rolled_back: false, rollback: [{step: 'a', status: 'unsettled', refund: null}]}");
    }

    private void acceptAs(String id) {
        when(stateMachine.accept(any(), any())).then(call -> {
            WorkflowPlan plan = call.getArgument(1);
            return new Workflow(
                    id,
                    plan.caller(),
                    plan.keyHash(),
                    plan.fingerprint(),
                    plan.budget(),
                    new StepGraph(plan.steps()),
                    Samples.NOW,
                    false,
                    false,
                    false,
                    null,
                    null,
                    null,
                    null);
        });
    }

    private Workflow stored(String id, String caller, Step step, boolean cancelled) {
        Instant endedAt = step.ended() ? Samples.NOW : null;
        Workflow workflow = new Workflow(
                id,
                caller,
                null,
                "",
                ModelBudget.NONE,
                new StepGraph(List.of(step)),
                Samples.NOW,
                cancelled,
                false,
                false,
                null,
                null,
                null,
                endedAt);
        when(repository.find(id)).thenReturn(Optional.of(workflow));
        when(outcomes.lockAndRefresh(id)).thenReturn(workflow);
        return workflow;
    }
}
