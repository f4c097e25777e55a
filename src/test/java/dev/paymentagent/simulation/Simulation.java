package dev.paymentagent.simulation;

import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.processing.reconciliation.BooksComparison;
import dev.paymentagent.processing.reconciliation.Reconciler;
import dev.paymentagent.replay.Replay;
import dev.paymentagent.replay.ReplayResult;
import dev.paymentagent.replay.web.RecordingService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One seed's history: random steps under faults, then a healthy phase in which everything must settle. */
final class Simulation {

    private static final int STEPS = 70;

    private final Stage stage;
    private final Dice dice;
    private final Auditor auditor;
    private final Actors actors;
    private final Node[] nodes;
    private final List<Runnable> steps = new ArrayList<>();

    Simulation(long seed, Disk disk, Bug bug) {
        stage = new Stage(seed, disk, bug);
        dice = stage.dice;
        auditor = new Auditor(stage);
        nodes = new Node[dice.percent(50) ? 1 : 2];
        actors = new Actors(stage, auditor, this::anyNode);
        weigh(14, actors::pay);
        weigh(8, actors::refund);
        weigh(14, actors::repeat);
        weigh(2, this::rush);
        weigh(6, actors::review);
        weigh(4, actors::resume);
        weigh(1, actors::withdraw);
        weigh(3, actors::resolve);
        weigh(1, this::runOutOfChecksThenResolveAsPaid);
        weigh(1, actors::mislead);
        weigh(1, this::changeAccount);
        weigh(1, this::removeApp);
        weigh(8, actors::webhook);
        weigh(12, actors::work);
        weigh(9, () -> pass(Duration.ofSeconds(dice.oneOf(List.of(1, 6, 31, 61)))));
        weigh(1, () -> sleep(Duration.ofHours(dice.oneOf(List.of(2, 16, 25)))));
        weigh(2, stage.bank::moveOn);
        weigh(4, () -> {
            stage.bank.moveOn();
            actors.webhook();
        });
        weigh(3, () -> stage.bank.deliver(request -> dice.percent(50)));
    }

    Dice dice() {
        return dice;
    }

    void run() {
        try {
            addPayees();
            int resumeChance = dice.oneOf(List.of(4, 25));
            for (int step = 0; step < STEPS; step++) {
                boolean resumes = !stage.scheduler.idle() && dice.percent(resumeChance);
                step(resumes ? stage.scheduler::resumeOne : dice.oneOf(steps));
            }
            dice.stopFaults();
            settle();
            auditor.checkSettled();
            compareBooks();
            replayRuns();
        } finally {
            stage.scheduler.abandon();
        }
    }

    private void addPayees() {
        PayeeRepository payees = new PayeeRepository(stage.disk.jdbc, stage.disk.transactions);
        payees.put(Ask.DANA);
        payees.put(new Payee("mallory", "Mallory", List.of(), "acct_mallory"));
    }

    private void runOutOfChecksThenResolveAsPaid() {
        for (int check = 0; check < 3; check++) {
            pass(Duration.ofSeconds(61));
            step(actors::work);
        }
        actors.resolveAsPaid();
    }

    private void changeAccount() {
        PayeeRepository payees = new PayeeRepository(stage.disk.jdbc, stage.disk.transactions);
        String account = payees.find("dana").orElseThrow().account();
        auditor.removed(account);
        payees.put(new Payee("dana", "Dana", List.of(), account + "_next"));
    }

    /** Callers come from the settings, so every process restarts. */
    private void removeApp() {
        if (!stage.appRemoved && stage.bug != Bug.APPROVAL_THRESHOLD_IGNORED && dice.percent(30)) {
            finishStalledWork();
            Stream.of(nodes).filter(Objects::nonNull).forEach(node -> node.life.end());
            stage.appRemoved = true;
            auditor.removed("cus_app");
        }
    }

    private void rush() {
        stage.scheduler.crowded(true);
        actors.rush();
        finishStalledWork();
        stage.scheduler.crowded(false);
    }

    private void settle() {
        finishStalledWork();
        step(() -> stage.bank.deliver(request -> true));
        step(stage.bank::moveOn);
        while (!stage.bank.webhooks.isEmpty()) {
            step(actors::webhook);
        }
        // The operator compares the books, which has a flagged payment looked up once more.
        stage.bank.hiddenOnce.clear();
        stage.ids("select id from payments where status = 'succeeded' and flagged = 1")
                .forEach(anyNode().bean(Reconciler.class)::requestCheck);
        for (int round = 0; round < 4; round++) {
            pass(Duration.ofSeconds(90));
            step(actors::work);
        }
        // A payment whose look-ups ran out during the faults needs a person, and must have been shown to one.
        List<String> unflagged = stage.ids("select id from payments where status = 'pending' and flagged = 0");
        Check.EVERYTHING_SETTLES.require(unflagged.isEmpty(), unflagged);
        for (int left = stage.ids("select id from payments where status = 'pending'")
                        .size();
                left > 0;
                left--) {
            dice.count("left to the operator");
            step(actors::resolve);
        }
        pass(Duration.ofHours(25));
        step(actors::work);
        long paid = stage.bank.paid().count();
        step(() -> actors.send(new Ask("shop", "after the storm", 10, false, null, null, false)));
        Check.EVERYTHING_SETTLES.require(stage.bank.paid().count() == paid + 1, "a new payment");
        // That payment has closed the circuit, so charges that were left open are now looked for.
        pass(Duration.ofSeconds(90));
        step(actors::work);
    }

    private void compareBooks() {
        BooksComparison.Report report = anyNode()
                .bean(BooksComparison.class)
                .compare(Instant.EPOCH, stage.clock.instant().plusSeconds(1), false);
        Check.BOOKS_AGREE.require(report.differences().isEmpty(), report);
    }

    private void replayRuns() {
        RecordingService recordings = anyNode().bean(RecordingService.class);
        for (String runId : stage.ids("select id from runs")) {
            ReplayResult result = Replay.deterministic(recordings.of(runId));
            dice.count("run replayed");
            Check.RUNS_REPLAY.require(result.matches(), result);
        }
    }

    private void step(Runnable step) {
        step.run();
        dice.count("step");
        auditor.checkStep();
    }

    private void pass(Duration time) {
        dice.note("time passes: " + time);
        stage.clock.advance(time);
    }

    /** A confirm may arrive at any time. A stalled process and a refund in transit do not last for hours. */
    private void sleep(Duration hours) {
        finishStalledWork();
        stage.bank.deliver(request -> request.kind() == PaymentKind.REFUND);
        pass(hours);
    }

    private void finishStalledWork() {
        while (!stage.scheduler.idle()) {
            step(stage.scheduler::resumeOne);
        }
    }

    private Node anyNode() {
        int index = dice.random.nextInt(nodes.length);
        if (nodes[index] == null || nodes[index].life.dead()) {
            dice.note("process " + index + " starts");
            nodes[index] = new Node(stage, nodes.length == 1, auditor::witness);
        }
        return nodes[index];
    }

    private void weigh(int weight, Runnable step) {
        // Each seed favours some steps, so that rare sequences of them come up.
        steps.addAll(Collections.nCopies(weight * dice.oneOf(List.of(1, 1, 3)), step));
    }
}
