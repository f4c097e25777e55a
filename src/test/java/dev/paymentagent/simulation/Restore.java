package dev.paymentagent.simulation;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.processing.PausedRunService;
import dev.paymentagent.run.RunRepository;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Puts a backup of any earlier moment back after a crash, and then plays the operator who reviews and releases it. */
final class Restore {

    private static final String ENDED_UNPAID =
            "select id from runs where outcome not in ('pending', 'succeeded', 'awaiting_approval', 'paused', 'scheduled')";
    private static final String WAITING =
            "select id from runs where outcome in ('awaiting_approval', 'paused', 'scheduled')";

    private final SharedEnvironment env;
    private final Actors actors;
    private final Admin admin;
    private final InvariantChecker checker;
    private final Consumer<Runnable> step;
    private final Map<String, List<Map<String, Object>>> backup;

    /** Takes the backup. */
    Restore(SharedEnvironment env, Actors actors, Admin admin, InvariantChecker checker, Consumer<Runnable> step) {
        this.env = env;
        this.actors = actors;
        this.admin = admin;
        this.checker = checker;
        this.step = step;
        this.backup = env.database.backUp();
        env.chance.note("a backup is taken");
    }

    /** Every process must have ended. */
    void run() {
        // The operator learns these from the events that were delivered, and from the clients.
        List<String> endedUnpaid = env.ids(ENDED_UNPAID);
        Payee dana = admin.payee("dana");

        // A restore takes minutes. A confirm may still arrive at any time.
        env.books.deliver(request -> request.providerId() == null);
        env.clock.advance(Duration.ofSeconds(env.chance.oneOf(List.of(61, 900))));
        env.database.restore(backup);
        checker.restored();
        env.restored = true;
        noteHowItIsRecognised();

        long requests = env.books.requestsForMoney;
        carryOn();
        Node operators = Node.faultless(env);
        awaitImport(operators);
        Invariant.NOTHING_MOVES_BEFORE_THE_RELEASE.require(
                operators.bean(RestoreHold.class).since().isPresent() && env.books.requestsForMoney == requests,
                "the restore");

        env.ids(WAITING).stream().filter(endedUnpaid::contains).forEach(id -> cancel(operators, id));
        admin.repeatChanges(dana);
        operators.bean(RestoreService.class).release(Actor.of("boss", "why"));
        env.chance.note("the restore is released");
        step.accept(checker::released);
    }

    /** If the provider has a payment that the ledger lacks, it is the only witness. Otherwise the local signs must tell. */
    private void noteHowItIsRecognised() {
        List<String> rows = env.ids("select id from payments");
        boolean witnessed = env.books.entries.stream().anyMatch(entry -> !rows.contains(entry.movement.id()));
        String how = witnessed ? "restore seen by the provider" : "restore seen locally";
        env.chance.count(how);
        env.chance.note(how);
        if (!witnessed) {
            env.database
                    .jdbc
                    .sql("update installation set held_since = ?")
                    .param(env.clock.millis())
                    .update();
        }
    }

    /** Clients, approvers and workers do not know of the restore, and the faults go on. */
    private void carryOn() {
        List<Runnable> steps = List.of(
                actors::repeat,
                actors::repeat,
                actors::repeat,
                actors::pay,
                actors::refund,
                actors::resume,
                actors::work,
                actors::webhook,
                env.books::moveOn,
                () -> env.books.deliver(request -> env.chance.percent(50)),
                () -> env.clock.advance(Duration.ofSeconds(2)));
        for (int left = 10; left > 0; left--) {
            step.accept(env.chance.oneOf(steps));
        }
        while (!env.scheduler.idle()) {
            step.accept(env.scheduler::resumeOne);
        }
    }

    private void awaitImport(Node node) {
        for (int tries = 0; tries == 0 || node.bean(RestoreHold.class).ledgerMayBeBehind(); tries++) {
            Invariant.EVERYTHING_SETTLES.require(tries < 5, "the import");
            env.clock.advance(Duration.ofSeconds(61));
            node.bean(CircuitRegistry.class).runOnce();
            node.bean(RestoreService.class).runOnce();
        }
    }

    private void cancel(Node node, String runId) {
        env.chance.count("cancelled again after a restore");
        node.bean(PausedRunService.class)
                .cancel("boss", node.bean(RunRepository.class).find(runId).orElseThrow());
    }
}
