package dev.paymentagent.processing;

import static dev.paymentagent.testing.Samples.RUN_ID;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class PausedRunControllerTest extends ControllerSlice {

    private static final String RESUME = "POST /runs/" + RUN_ID + "/resume";
    private static final String CANCEL = "POST /runs/" + RUN_ID + "/cancel";
    private static final Run PAUSED = Samples.run("client", RunOutcome.PAUSED, null);

    @Autowired
    RunQueryService runs;

    @Autowired
    PausedRunService pausedRuns;

    @BeforeEach
    void pauseARun() {
        when(runs.get(any(), eq(RUN_ID))).thenReturn(PAUSED);
    }

    @Test
    void anApproverResumesAndAClientCancels() {
        assertOpenOnlyTo(RESUME, "approver");
        assertOpenOnlyTo(CANCEL, "client", "operator");
    }

    @Test
    void aBudgetThatIsLeftOutIsTheUsualOne() {
        when(pausedRuns.resume(
                        any(),
                        eq(PAUSED),
                        eq(new ModelBudget(Thresholds.DEFAULTS.budget().costUsd(), 500))))
                .thenReturn(Samples.accepted("client", PaymentStatus.SUCCEEDED));

        assertReply(as("approver", RESUME, "{'more_tokens': 500}"), 201, "{charged: 'yes'}");
        assertReply(
                as("approver", RESUME, "{'more_tokens': 0.5}"), 400, "{detail: 'more_tokens must be a whole number'}");
    }

    @Test
    void aRunThatIsNotPausedIsAConflict() {
        when(pausedRuns.resume(any(), any(), any()))
                .thenReturn(new PaymentResult.RunProblem(
                        ErrorDetail.of(ErrorCode.WRONG_STATE, "Ended."), RUN_ID, true, null, false));

        assertReply(as("approver", RESUME), 409, "{code: 'wrong_state', charged: 'no', final: true}");
    }

    @Test
    void aCancelTakesNoFields() {
        when(pausedRuns.cancel("client", PAUSED))
                .thenReturn(new PaymentResult.NoPayment(
                        PaymentResult.NoPayment.Status.CANCELLED, RUN_ID, "Cancelled.", null, false));

        assertReply(as("client", CANCEL, "{'amount': '1'}"), 400, "{code: 'invalid_request'}");
        verifyNoInteractions(pausedRuns);
        assertReply(as("client", CANCEL), 200, "{status: 'cancelled', final: true}");
    }

    @Test
    void onlyItsOwnCallerCancelsARun() {
        when(runs.get(any(), eq(RUN_ID))).thenReturn(Samples.run("other", RunOutcome.PAUSED, null));

        assertReply(as("client", CANCEL), 403, "{code: 'forbidden'}");
        verifyNoInteractions(pausedRuns);
    }
}
