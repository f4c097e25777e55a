package dev.paymentagent.simulation;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.reconciliation.BooksComparison;
import dev.paymentagent.reconciliation.BooksReport;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.replay.RecordingService;
import dev.paymentagent.replay.ReplayResult;
import dev.paymentagent.replay.Replays;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's history: random steps under faults, then a healthy phase in which everything must settle. */
final class Simulation implements SeededHistory {

    private static final int STEPS = 80;

    private static final String UNFINISHED =
            "select id from workflows where ended_at is null union select id from payments where status in ('scheduled', 'awaiting_approval')";

    private final SharedEnvironment env;
    private final Chance chance;
    private final InvariantChecker checker;
    private final Actors actors;
    private final Admin admin;
    private final Tickets tickets;
    private final Node[] nodes;
    private final List<Runnable> steps = new ArrayList<>();

    Simulation(long seed, SimulatedDatabase database, PlantedBug bug) {
        env = new SharedEnvironment(seed, database, bug);
        chance = env.chance;
        admin = new Admin(env);
        checker = new InvariantChecker(env, admin);
        nodes = new Node[chance.percent(50) ? 1 : 2];
        actors = new Actors(env, checker, this::anyNode);
        addStep(14, actors::pay);
        addStep(8, actors::refund);
        addStep(14, actors::repeat);
        addStep(2, () -> overlapping(actors::compete));
        addStep(6, actors::review);
        addStep(4, actors::resume);
        addStep(1, actors::withdraw);
        addStep(3, actors::resolve);
        addStep(1, this::runOutOfChecksThenResolveAsPaid);
        addStep(1, actors::mislead);
        addStep(3, actors::converse);
        addStep(3, () -> overlapping(actors::answer));
        addStep(1, this::changeAccount);
        addStep(1, this::removeApp);
        addStep(7, actors::payAsBot);
        addStep(1, () -> overlapping(actors::loopAsBot));
        addStep(2, admin::changeBot);
        addStep(1, admin::putBudgets);
        LaterEvents later = new LaterEvents(env, actors, checker, this::anyNode);
        addStep(2, later::startWorkflow);
        addStep(3, later::changeWorkflow);
        addStep(3, later::refundElsewhere);
        addStep(3, later::dispute);
        addStep(1, later::adopt);
        tickets = new Tickets(env, actors, admin);
        addStep(2, () -> overlapping(tickets::open));
        addStep(8, actors::webhook);
        addStep(15, actors::work);
        addStep(9, () -> pass(Duration.ofSeconds(chance.oneOf(List.of(1, 6, 31, 61)))));
        addStep(1, () -> sleep(Duration.ofHours(chance.oneOf(List.of(2, 16, 25)))));
        addStep(2, env.books::moveOn);
        addStep(4, () -> {
            env.books.moveOn();
            actors.webhook();
        });
        addStep(3, () -> env.books.deliver(request -> chance.percent(50)));
    }

    @Override
    public Chance chance() {
        return chance;
    }

    @Override
    public void run() {
        try {
            admin.setUp();
            int resumeChance = chance.oneOf(List.of(4, 25));
            int backupStep = chance.percent(40) ? chance.random.nextInt(STEPS) : STEPS;
            int restoreStep = backupStep + chance.random.nextInt(STEPS - backupStep + 1);
            Runnable randomStep = () -> step(
                    !env.scheduler.idle() && chance.percent(resumeChance)
                            ? env.scheduler::resumeOne
                            : chance.oneOf(steps));

            repeat(backupStep, randomStep);
            if (backupStep < STEPS) {
                Restore restore = new Restore(env, actors, admin, checker, this::step);
                repeat(restoreStep - backupStep, randomStep);
                running().forEach(node -> node.process.end());
                finishStalledWork();
                restore.run();
                repeat(STEPS - restoreStep, randomStep);
            }
            chance.stopFaults();
            settle();
            checker.checkSettled();
            compareBooks();
            if (env.bug == PlantedBug.NONE || env.bug.caughtBy == Invariant.RUNS_REPLAY) {
                replayRuns();
            }
        } finally {
            env.scheduler.abandon();
        }
    }

    private static void repeat(int times, Runnable step) {
        IntStream.range(0, times).forEach(time -> step.run());
    }

    private void runOutOfChecksThenResolveAsPaid() {
        for (int check = 0; check < 3; check++) {
            pass(Duration.ofSeconds(61));
            step(actors::work);
        }
        actors.resolveAsPaid();
    }

    private void changeAccount() {
        String account = admin.payee("dana").account();
        checker.removed(account);
        admin.putPayee(new Payee("dana", "Dana", List.of(), account + "_next"));
    }

    /** Callers come from the settings, so every process restarts. */
    private void removeApp() {
        if (!env.appRemoved && env.bug != PlantedBug.APPROVAL_THRESHOLD_IGNORED && chance.percent(30)) {
            finishStalledWork();
            running().forEach(node -> node.process.end());
            env.appRemoved = true;
            checker.removed("cus_app");
        }
    }

    private void overlapping(Runnable requests) {
        env.scheduler.overlapping(true);
        requests.run();
        finishStalledWork();
        env.scheduler.overlapping(false);
    }

    private void settle() {
        finishStalledWork();
        step(() -> env.books.deliver(request -> true));
        step(env.books::moveOn);
        while (!env.books.webhooks.isEmpty()) {
            step(actors::webhook);
        }
        // The operator compares the books, which has a flagged payment looked up once more.
        env.books.hiddenOnce.clear();
        env.ids("select id from payments where status = 'succeeded' and flagged = 1")
                .forEach(anyNode().bean(Reconciler.class)::requestCheck);
        // A slow payment whose webhook was lost is asked about within the hour.
        for (int seconds : List.of(90, 90, 90, 90, 3600, 90)) {
            pass(Duration.ofSeconds(seconds));
            step(actors::work);
        }
        // A payment whose look-ups ran out during the faults needs a person, and must have been shown to one.
        List<String> unflagged = env.ids("select id from payments where status = 'pending' and flagged = 0");
        Invariant.EVERYTHING_SETTLES.require(unflagged.isEmpty(), unflagged);
        for (int left = env.ids("select id from payments where status = 'pending'")
                        .size();
                left > 0;
                left--) {
            chance.count("left to the operator");
            step(actors::resolve);
        }
        for (int day = 0; day == 0 || (day < 6 && !env.ids(UNFINISHED).isEmpty()); day++) {
            pass(Duration.ofHours(25));
            step(actors::work);
            step(actors::work);
        }
        pass(Duration.ofHours(25));
        // A real replica reads the shared circuit every second. One that had not would pay without making the trial.
        running().forEach(node -> node.bean(CircuitRegistry.class).runOnce());
        long paid = env.books.paid().count();
        step(() -> actors.send(new ClientRequest("shop", "after the faults", 10, false, null, null, false)));
        Invariant.EVERYTHING_SETTLES.require(env.books.paid().count() == paid + 1, "a new payment");
        // That payment has closed the circuit, so charges that were left open are now looked for.
        pass(Duration.ofSeconds(90));
        step(actors::work);
        // Only the regular comparison can find a refund whose failure came with no webhook.
        step(() -> anyNode()
                .bean(BooksComparison.class)
                .compare(Instant.EPOCH, env.clock.instant().plusSeconds(1), BooksComparison.Mode.FOLLOW_UP));
        step(actors::work);
    }

    private void compareBooks() {
        BooksReport report = anyNode()
                .bean(BooksComparison.class)
                .compare(Instant.EPOCH, env.clock.instant().plusSeconds(1), BooksComparison.Mode.REPORT);
        Invariant.BOOKS_AGREE.require(report.differences().isEmpty(), report);
    }

    private void replayRuns() {
        RecordingService recordings = anyNode().bean(RecordingService.class);
        for (String runId : env.ids("select id from runs where entrance <> 'import'")) {
            ReplayResult result = Replays.deterministic(recordings.of(runId));
            chance.count("run replayed");
            Invariant.RUNS_REPLAY.require(result.matches(), result);
        }
    }

    private void step(Runnable step) {
        step.run();
        chance.count("step");
        checker.checkStep();
        tickets.checkStep();
    }

    private void pass(Duration time) {
        chance.note("time passes: " + time);
        env.clock.advance(time);
    }

    /** A confirm may arrive at any time. A stalled process and a refund in transit do not last for hours. */
    private void sleep(Duration hours) {
        finishStalledWork();
        env.books.deliver(request -> request.kind() == PaymentKind.REFUND);
        pass(hours);
    }

    private void finishStalledWork() {
        while (!env.scheduler.idle()) {
            step(env.scheduler::resumeOne);
        }
    }

    private Stream<Node> running() {
        return Stream.of(nodes).filter(node -> node != null && !node.process.dead());
    }

    private Node anyNode() {
        int index = chance.random.nextInt(nodes.length);
        if (nodes[index] == null || nodes[index].process.dead()) {
            chance.note("process " + index + " starts");
            nodes[index] = Node.withFaults(env, nodes.length == 1, checker::onRequest);
        }
        return nodes[index];
    }

    private void addStep(int weight, Runnable step) {
        // Each seed favours some steps, so that rare sequences of them come up.
        steps.addAll(Collections.nCopies(weight * chance.oneOf(List.of(1, 1, 3)), step));
    }
}
