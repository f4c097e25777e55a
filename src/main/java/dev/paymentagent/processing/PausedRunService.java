package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRepository;
import java.time.Clock;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Resumes, cancels and expires runs that paused because their model budget was spent. */
@Service
public class PausedRunService {

    private final PaymentService paymentService;
    private final ApprovalService approvals;
    private final RunRepository runs;
    private final RunStore runStore;
    private final AuthorityCheck authority;
    private final Clock clock;
    private final RestoreCheck restoreCheck;

    PausedRunService(
            PaymentService paymentService,
            ApprovalService approvals,
            RunRepository runs,
            RunStore runStore,
            AuthorityCheck authority,
            Clock clock,
            RestoreCheck restoreCheck) {
        this.paymentService = paymentService;
        this.approvals = approvals;
        this.runs = runs;
        this.runStore = runStore;
        this.authority = authority;
        this.clock = clock;
        this.restoreCheck = restoreCheck;
    }

    public PaymentResult resume(Caller approver, Run run, ModelBudget more) {
        if (!run.paused()) {
            return notPaused(run);
        }
        if (!approver.mayApprove(run.origin().caller())) {
            return problem(ErrorCode.FORBIDDEN, "A run must be resumed by a different caller.", run);
        }
        Optional<ErrorDetail> stopped = restoreCheck.objection(ErrorCode.WRONG_STATE);
        if (stopped.isPresent()) {
            return new PaymentResult.RunProblem(stopped.get(), run);
        }
        if (expireIfDue(run)) {
            return notPaused(run);
        }
        // The commit checks this too. Checking it now spends nothing on a model, and leaves the run paused.
        Optional<BrakeTrip> objection = authority.objectionTo(
                run.origin().caller(), run.resumption().request().payer());
        if (objection.isPresent()) {
            return problem(ErrorCode.POLICY_DENIED, objection.get().reason() + " The run is still paused.", run);
        }
        try {
            return paymentService.resume(run, approver.name(), more);
        } catch (RefusedException endedMeanwhile) {
            return notPaused(run);
        }
    }

    /** Withdraws a paused run or its held or scheduled payment, and records who did. */
    public PaymentResult cancel(String by, Run run) {
        if (run.paymentId() != null) {
            return approvals.withdraw(by, run.paymentId());
        }
        return runStore.endPause(run, RunOutcome.CANCELLED, by)
                ? new PaymentResult.NoPayment(
                        PaymentResult.NoPayment.Status.CANCELLED,
                        run.id(),
                        "The run was cancelled. No money moved.",
                        null,
                        false)
                : notPaused(run);
    }

    void expireOverdue(int limit) {
        runs.pausedPast(clock.instant(), limit).forEach(this::expireIfDue);
    }

    private boolean expireIfDue(Run paused) {
        boolean due = !clock.instant().isBefore(requireNonNull(paused.expiresAt()));
        if (due) {
            runStore.endPause(paused, RunOutcome.EXPIRED, "the service");
        }
        return due;
    }

    private PaymentResult notPaused(Run stale) {
        Run run = runs.find(stale.id()).orElseThrow();
        return run.paymentId() != null
                ? approvals.wrongState("The run is not paused.", run.paymentId())
                : problem(
                        ErrorCode.WRONG_STATE,
                        "The run is not paused. Its outcome is " + EnumNames.of(run.outcome()) + ".",
                        run);
    }

    private static PaymentResult problem(ErrorCode code, String detail, Run run) {
        return new PaymentResult.RunProblem(ErrorDetail.of(code, detail), run);
    }
}
