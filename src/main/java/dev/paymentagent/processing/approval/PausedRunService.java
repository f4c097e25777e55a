package dev.paymentagent.processing.approval;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.agent.api.Task;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ReferenceRepository;
import dev.paymentagent.ledger.Reservations;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** What can become of a run that waits: resumed with more budget, withdrawn, or expired. */
@Service
public class PausedRunService {

    private final PaymentService paymentService;
    private final RunRepository runs;
    private final PaymentRepository payments;
    private final ApprovalService approvals;
    private final Reservations reservations;
    private final AuthorityCheck authority;
    private final PaymentMessages messages;
    private final Transactions transactions;
    private final Clock clock;

    PausedRunService(
            PaymentService paymentService,
            RunRepository runs,
            PaymentRepository payments,
            ApprovalService approvals,
            Reservations reservations,
            AuthorityCheck authority,
            PaymentMessages messages,
            Transactions transactions,
            Clock clock) {
        this.paymentService = paymentService;
        this.runs = runs;
        this.payments = payments;
        this.approvals = approvals;
        this.reservations = reservations;
        this.authority = authority;
        this.messages = messages;
        this.transactions = transactions;
        this.clock = clock;
    }

    public PaymentResult resume(Caller approver, Run run, Budget more) {
        if (!run.paused() || expireIfDue(run)) {
            return notPaused(run);
        }
        if (!approver.mayApprove(run.origin().caller())) {
            return PaymentResult.problem(ErrorCode.FORBIDDEN, "A run must be resumed by a different caller.", run);
        }
        Task resumption = resumptionOf(run);
        // The commit checks this too. Checking now spends nothing on a model, and leaves the run paused.
        Optional<BrakeTrip> objection = authority.objectionTo(
                run.origin().caller(), resumption.request().payer());
        if (objection.isPresent()) {
            return PaymentResult.problem(
                    ErrorCode.POLICY_DENIED, objection.get().reason() + " The run is still paused.", run);
        }
        RunEvent resumed = RunEvent.outsideRun("resumed", clock.instant(), Map.of("by", approver.name(), "more", more));
        try {
            return paymentService.resume(
                    run, resumption, requireNonNull(resumption.budget()).plus(more), resumed);
        } catch (RefusedException lostRace) {
            return notPaused(run);
        }
    }

    /** Withdraws a paused run or a held payment, and records who did. */
    public PaymentResult cancel(String by, Run run) {
        if (run.paymentId() != null) {
            return approvals.withdraw(by, payments.get(run.paymentId()));
        }
        if (!run.paused() || !end(run, "cancelled", by)) {
            return notPaused(run);
        }
        return new PaymentResult(
                null, "The run was cancelled. No money moved.", Charged.NO, true, run.id(), null, null, null, false);
    }

    boolean expireIfDue(Run paused) {
        boolean due = !clock.instant().isBefore(requireNonNull(paused.expiresAt()));
        if (due) {
            end(paused, "expired", "the service");
        }
        return due;
    }

    private boolean end(Run paused, String outcome, String by) {
        String reference =
                ReferenceRepository.hash(resumptionOf(paused).request().reference());
        return transactions.write(() -> {
            boolean ended = runs.endPause(paused.id(), outcome);
            if (ended) {
                reservations.releaseReference(paused.origin().caller(), reference, paused.id());
                runs.append(paused.id(), List.of(RunEvent.outsideRun(outcome, clock.instant(), Map.of("by", by))));
            }
            return ended;
        });
    }

    private PaymentResult notPaused(Run stale) {
        Run run = runs.find(stale.id()).orElseThrow();
        if (run.paymentId() == null) {
            return PaymentResult.problem(
                    ErrorCode.WRONG_STATE, "The run has moved on. Its outcome is " + run.outcome() + ".", run);
        }
        Payment payment = payments.get(run.paymentId());
        return PaymentResult.problem(
                ErrorCode.WRONG_STATE, "The run is not paused. " + messages.messageOf(payment), payment);
    }

    private static Task resumptionOf(Run paused) {
        return requireNonNull(requireNonNull(paused.decision()).resumption());
    }
}
