package dev.paymentagent.run;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.BrakeTrip;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run that the agent has decided, and that has not been stored yet.
 *
 * @param resumedBy the approver who has just resumed it, if it was paused
 */
public record DecidedRun(
        String id,
        Submission submission,
        Decision decision,
        List<RunEvent> events,
        int resumes,
        @Nullable String resumedBy,
        Instant createdAt) {

    public AgentRequest request() {
        return submission.request();
    }

    /** Whether the run was paused before, so that its caller has already had a 202. */
    public boolean resumed() {
        return resumes > 0;
    }

    DecidedRun overruled(Outcome outcome, List<BrakeTrip> trips, Instant now) {
        List<RunEvent> all = new ArrayList<>(events);
        trips.forEach(trip -> all.add(RunEvent.outsideRun("brake", now, trip)));
        if (!outcome.equals(decision.outcome())) {
            all.add(RunEvent.outsideRun("overruled", now, outcome));
        }
        return new DecidedRun(id, submission, decision.overruled(outcome, trips), all, resumes, resumedBy, createdAt);
    }

    public Run withPayment(String paymentId, PaymentStatus status) {
        return toRun(RunOutcome.of(status), paymentId, null);
    }

    public Run pausedUntil(Instant expiry) {
        return toRun(RunOutcome.PAUSED, null, expiry);
    }

    public Run endedAs(RunOutcome outcome) {
        return toRun(outcome, null, null);
    }

    private Run toRun(RunOutcome outcome, @Nullable String paymentId, @Nullable Instant expiresAt) {
        return new Run(
                id,
                submission.origin(),
                outcome,
                paymentId,
                request().goalInContext(),
                decision,
                decision.spent(),
                resumes,
                createdAt,
                expiresAt);
    }
}
