package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Key;
import dev.paymentagent.ledger.References;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.run.Decision;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.run.Trip;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run that has been decided, and not yet committed. */
record Decided(
        String runId, Submission submission, Decision decision, List<RunEvent> events, int resumes, Instant createdAt) {

    String caller() {
        return submission.request().caller();
    }

    @Nullable
    Key key() {
        return submission.origin().key();
    }

    @Nullable
    String referenceHash() {
        return References.hash(submission.request().reference());
    }

    /** Whether the caller has already had a 202 for this run. */
    boolean resumed() {
        return resumes > 0;
    }

    Decided after(RunEvent first) {
        List<RunEvent> all = Stream.concat(Stream.of(first), events.stream()).toList();
        return new Decided(runId, submission, decision, all, resumes, createdAt);
    }

    Decided overruled(Ruling ruling, List<Trip> trips, Instant now) {
        List<RunEvent> all = new ArrayList<>(events);
        trips.forEach(trip -> all.add(RunEvent.outsideRun("brake", now, trip)));
        all.add(RunEvent.outsideRun("overruled", now, ruling));
        return new Decided(runId, submission, decision.overruled(ruling, trips), all, resumes, createdAt);
    }

    Run as(String outcome, @Nullable String paymentId, @Nullable Instant expiresAt) {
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
