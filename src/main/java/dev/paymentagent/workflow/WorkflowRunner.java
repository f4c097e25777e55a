package dev.paymentagent.workflow;

import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.run.RunSettings;
import dev.paymentagent.support.database.Database;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/** The background work of workflows. Each pass runs at most one step of each, so a backlog is released gradually. */
@Component
public class WorkflowRunner implements InitializingBean {

    private static final int BATCH = 20;

    /** A pass starts no step after this long, so a shutdown waits for one step at most. */
    private static final Duration LONGEST_PASS = Duration.ofSeconds(1);

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final StepOutcomeTracker outcomes;
    private final StepRunner steps;
    private final RunSettings settings;
    private final Database database;
    private final Clock clock;
    private final WorkflowTurns turns;
    private final RestoreHold hold;

    WorkflowRunner(
            Transactions transactions,
            WorkflowRepository workflows,
            StepOutcomeTracker outcomes,
            StepRunner steps,
            RunSettings settings,
            Database database,
            Clock clock,
            WorkflowTurns turns,
            RestoreHold hold) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.outcomes = outcomes;
        this.steps = steps;
        this.settings = settings;
        this.database = database;
        this.clock = clock;
        this.turns = turns;
        this.hold = hold;
    }

    /** Only one process can use a SQLite database, so a claim that is found at start-up belongs to a dead one. */
    @Override
    public void afterPropertiesSet() {
        if (database.sqlite()) {
            transactions.run(() -> workflows.dropClaims(clock.instant()));
        }
    }

    public void runOnce() {
        Instant start = clock.instant();
        for (String id : workflows.withFinishedRuns(BATCH)) {
            transactions.run(() -> outcomes.lockAndRefresh(id));
        }
        for (String id : workflows.withTextEndedBefore(start.minus(settings.retention()), BATCH)) {
            transactions.run(() -> workflows.forgetText(id));
        }
        Set<String> hadTurn = new HashSet<>();
        boolean more = !hold.stopsPayments();
        while (more && hadTurn.size() < BATCH && !clock.instant().isAfter(start.plus(LONGEST_PASS))) {
            more = turns.runNext(hadTurn, steps::runNextStep);
        }
    }
}
