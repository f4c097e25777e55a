package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.References;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.run.Task;
import dev.paymentagent.run.Trip;
import dev.paymentagent.settings.Caller;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** What can become of a run that waits: resumed with more budget, withdrawn, or expired. */
@Service
public class Pauses {

    private final Runs runs;
    private final RunLog runLog;
    private final Payments payments;
    private final Approvals approvals;
    private final Reservations reservations;
    private final Authority authority;
    private final Replies replies;
    private final Transactions transactions;
    private final Clock clock;

    Pauses(
            Runs runs,
            RunLog runLog,
            Payments payments,
            Approvals approvals,
            Reservations reservations,
            Authority authority,
            Replies replies,
            Transactions transactions,
            Clock clock) {
        this.runs = runs;
        this.runLog = runLog;
        this.payments = payments;
        this.approvals = approvals;
        this.reservations = reservations;
        this.authority = authority;
        this.replies = replies;
        this.transactions = transactions;
        this.clock = clock;
    }

    public Reply resume(Caller approver, Run run, Budget more) {
        if (!run.paused() || expireIfDue(run)) {
            return notPaused(run);
        }
        if (!approver.mayApprove(run.origin().caller())) {
            return Reply.problem(Code.FORBIDDEN, "A run must be resumed by a different caller.", run);
        }
        Task resumption = resumptionOf(run);
        // The commit checks this too. Checking now spends nothing on a model, and leaves the run paused.
        Optional<Trip> objection = authority.objectionTo(
                run.origin().caller(), resumption.request().payer());
        if (objection.isPresent()) {
            return Reply.problem(Code.POLICY_DENIED, objection.get().reason() + " The run is still paused.", run);
        }
        RunEvent resumed = RunEvent.outsideRun("resumed", clock.instant(), Map.of("by", approver.name(), "more", more));
        try {
            return runs.resume(
                    run, resumption, requireNonNull(resumption.budget()).plus(more), resumed);
        } catch (RefusedException lostRace) {
            return notPaused(run);
        }
    }

    /** Withdraws a paused run or a held payment, and records who did. */
    public Reply cancel(String by, Run run) {
        if (run.paymentId() != null) {
            return approvals.withdraw(by, payments.get(run.paymentId()));
        }
        if (!run.paused() || !end(run, "cancelled", by)) {
            return notPaused(run);
        }
        return new Reply(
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
        String reference = References.hash(resumptionOf(paused).request().reference());
        return transactions.write(() -> {
            boolean ended = runLog.endPause(paused.id(), outcome);
            if (ended) {
                reservations.releaseReference(paused.origin().caller(), reference, paused.id());
                runLog.append(paused.id(), List.of(RunEvent.outsideRun(outcome, clock.instant(), Map.of("by", by))));
            }
            return ended;
        });
    }

    private Reply notPaused(Run stale) {
        Run run = runLog.find(stale.id()).orElseThrow();
        if (run.paymentId() == null) {
            return Reply.problem(Code.WRONG_STATE, "The run has moved on. Its outcome is " + run.outcome() + ".", run);
        }
        Payment payment = payments.get(run.paymentId());
        return Reply.problem(Code.WRONG_STATE, "The run is not paused. " + replies.messageOf(payment), payment);
    }

    private static Task resumptionOf(Run paused) {
        return requireNonNull(requireNonNull(paused.decision()).resumption());
    }
}
