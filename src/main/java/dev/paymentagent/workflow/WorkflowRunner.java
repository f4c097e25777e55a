package dev.paymentagent.workflow;

import dev.paymentagent.database.Database;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.run.RunSettings;
import dev.paymentagent.worker.Due;
import dev.paymentagent.worker.WorkQueue;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/** Runs the steps of workflows, one step of each at a time. Callers take turns, and one with fewer steps running here goes first. */
@Component
public class WorkflowRunner implements InitializingBean, WorkQueue {

    private static final int BATCH = 20;

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final StepOutcomeTracker outcomes;
    private final StepRunner steps;
    private final RunSettings settings;
    private final Database database;
    private final Clock clock;
    private final RestoreHold hold;

    /** The caller of each step that this replica is running. */
    private final Queue<String> running = new ConcurrentLinkedQueue<>();

    private volatile String lastCaller = "";

    WorkflowRunner(
            Transactions transactions,
            WorkflowRepository workflows,
            StepOutcomeTracker outcomes,
            StepRunner steps,
            RunSettings settings,
            Database database,
            Clock clock,
            RestoreHold hold) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.outcomes = outcomes;
        this.steps = steps;
        this.settings = settings;
        this.database = database;
        this.clock = clock;
        this.hold = hold;
    }

    /** Only one process can use a SQLite database, so a claim that is found at start-up belongs to a dead one. */
    @Override
    public void afterPropertiesSet() {
        if (database.sqlite()) {
            transactions.run(() -> workflows.dropClaims(clock.instant()));
        }
    }

    public Due due() {
        return Due.atFirstOf(
                "select min(due_at) from workflows where due_at is not null",
                "select 0 " + WorkflowRepository.FINISHED_RUNS + " limit 1",
                "select min(ended_at) + " + settings.retention().toMillis() + " from workflows where has_text = 1");
    }

    @Override
    public Optional<Runnable> claimNext() {
        Instant now = clock.instant();
        workflows.withFinishedRuns(BATCH).forEach(id -> transactions.run(() -> outcomes.lockAndRefresh(id)));
        workflows
                .withTextEndedBefore(now.minus(settings.retention()), BATCH)
                .forEach(id -> transactions.run(() -> workflows.forgetText(id)));
        if (hold.stopsPayments()) {
            return Optional.empty();
        }
        String last = lastCaller;
        return workflows.callersWithWork(clock.instant()).stream()
                .min(Comparator.comparingInt((String caller) -> Collections.frequency(running, caller))
                        .thenComparing(caller -> caller.compareTo(last) <= 0)
                        .thenComparing(Comparator.naturalOrder()))
                .map(this::claimStepOf);
    }

    private Runnable claimStepOf(String caller) {
        lastCaller = caller;
        StepClaimService.Claim claim = workflows
                .mostOverdue(caller, clock.instant())
                .flatMap(steps::claim)
                .orElse(null);
        if (claim == null) {
            return DONE;
        }
        running.add(caller);
        return () -> {
            try {
                steps.run(claim);
            } finally {
                running.remove(caller);
            }
        };
    }
}
