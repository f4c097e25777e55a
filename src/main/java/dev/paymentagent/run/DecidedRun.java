package dev.paymentagent.run;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.ledger.ReferenceRepository;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run that has been decided, and not yet committed. */
public record DecidedRun(
        String runId, Submission submission, Decision decision, List<RunEvent> events, int resumes, Instant createdAt) {

    public String caller() {
        return submission.request().caller();
    }

    public @Nullable IdempotencyKey key() {
        return submission.origin().key();
    }

    public @Nullable String referenceHash() {
        return ReferenceRepository.hash(submission.request().reference());
    }

    /** Whether the caller has already had a 202 for this run. */
    public boolean resumed() {
        return resumes > 0;
    }

    public DecidedRun after(RunEvent first) {
        List<RunEvent> all = Stream.concat(Stream.of(first), events.stream()).toList();
        return new DecidedRun(runId, submission, decision, all, resumes, createdAt);
    }

    public DecidedRun overruled(Outcome ruling, List<BrakeTrip> trips, Instant now) {
        List<RunEvent> all = new ArrayList<>(events);
        trips.forEach(trip -> all.add(RunEvent.outsideRun("brake", now, trip)));
        all.add(RunEvent.outsideRun("overruled", now, ruling));
        return new DecidedRun(runId, submission, decision.overruled(ruling, trips), all, resumes, createdAt);
    }

    public Run as(String outcome, @Nullable String paymentId, @Nullable Instant expiresAt) {
        return new Run(
                runId,
                submission.origin(),
                outcome,
                paymentId,
                submission.request().goal(),
                decision,
                decision.spent(),
                resumes,
                createdAt,
                expiresAt);
    }
}
