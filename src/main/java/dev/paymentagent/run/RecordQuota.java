package dev.paymentagent.run;

import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * How many runs with no payment each caller may store in this hour, on this replica. Questions and previews have their own
 * allowance, and so do orders that waited and were then abandoned. Each payment adds one to all three, so a caller that does
 * useful work does not run out.
 */
@Component
public class RecordQuota {

    private static final class Used {
        private long refusals;
        private long questions;
        private long abandoned;
    }

    private final Map<String, Used> byCaller = new HashMap<>();
    private final RunSettings settings;
    private final Clock clock;
    private Instant hour = Instant.EPOCH;

    RecordQuota(RunSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    /** Returns false if the run may not be stored. */
    synchronized boolean take(Run run) {
        Used used = usedBy(run.origin().caller());
        boolean question = run.outcome() == RunOutcome.PREVIEWED || run.outcome() == RunOutcome.NEEDS_CLARIFICATION;
        if ((question ? used.questions : used.refusals) >= settings.maxRecordsPerHour()) {
            return false;
        }
        if (question) {
            used.questions++;
        } else {
            used.refusals++;
        }
        return true;
    }

    public synchronized void notePayment(String caller) {
        Used used = usedBy(caller);
        used.refusals--;
        used.questions--;
        used.abandoned--;
    }

    /** Counts a payment that was withdrawn, or a workflow step that failed or was skipped. */
    public synchronized void noteAbandoned(String caller) {
        usedBy(caller).abandoned++;
    }

    public synchronized boolean abandonedTooMany(String caller) {
        return usedBy(caller).abandoned >= settings.maxRecordsPerHour();
    }

    private Used usedBy(String caller) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.HOURS);
        if (!now.equals(hour)) {
            hour = now;
            byCaller.clear();
        }
        return byCaller.computeIfAbsent(caller, name -> new Used());
    }
}
