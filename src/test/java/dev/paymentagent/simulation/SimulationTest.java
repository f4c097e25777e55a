package dev.paymentagent.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** docs/testing.md says what is simulated, and how to run more seeds or repeat one. */
class SimulationTest {

    private static final long FIRST_SEED = Long.getLong("simulation.first-seed", 0);
    private static final long SEEDS = Long.getLong("simulation.seeds", 300);
    private static final Logger ROOT = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);

    /** Where the search for a rare bug starts. If the histories change, it only takes longer. */
    private static final Map<PlantedBug, Integer> KNOWN_SEEDS = Map.ofEntries(
            Map.entry(PlantedBug.ACCOUNT_CHECKED_ONLY_WHILE_DECIDING, 107),
            Map.entry(PlantedBug.ANY_COPY_TAKES_THE_KEY, 1198),
            Map.entry(PlantedBug.A_TOKENS_PENDING_REFUNDS_ARE_OVERLOOKED, 54),
            Map.entry(PlantedBug.BUDGET_COUNTS_ONLY_THE_LAST_PERIOD, 1839),
            Map.entry(PlantedBug.DISPUTES_NEVER_CHANGE, 444),
            Map.entry(PlantedBug.FAILED_COMMIT_IS_SWALLOWED, 179),
            Map.entry(PlantedBug.FIRST_APPROVER_IS_MISRECORDED, 876),
            Map.entry(PlantedBug.HOUSEKEEPING_DROPS_KEYS_OF_PAUSES, 779),
            Map.entry(PlantedBug.LIMIT_CHECKED_ONLY_WHILE_DECIDING, 1703),
            Map.entry(PlantedBug.PENDING_COPIES_ARE_OVERLOOKED, 139),
            Map.entry(PlantedBug.PENDING_INVOICES_ARE_OVERLOOKED, 1130),
            Map.entry(PlantedBug.REFUNDABLE_CHECKED_ONLY_WHILE_DECIDING, 1649),
            Map.entry(PlantedBug.REFUNDS_ARE_MATCHED_BY_METADATA, 274),
            Map.entry(PlantedBug.RESOLVED_CHARGES_ARE_NOT_FOLLOWED, 795),
            Map.entry(PlantedBug.SCHEDULE_IGNORES_THE_TIME, 102),
            Map.entry(PlantedBug.STALLED_ATTEMPT_MAY_STILL_SEND, 551),
            Map.entry(PlantedBug.THE_PROVIDER_IS_NOT_A_WITNESS, 32),
            Map.entry(PlantedBug.TURNS_DO_NOT_SHARE_A_KEY, 682),
            Map.entry(PlantedBug.WORKFLOWS_ARE_NOT_WOKEN, 122));

    private static Level usualLevel;
    private static List<SimulatedDatabase> databases;

    @BeforeAll
    static void start() {
        usualLevel = ROOT.getLevel();
        ROOT.setLevel(Level.OFF);
        databases = Stream.generate(SimulatedDatabase::new)
                .limit(Runtime.getRuntime().availableProcessors())
                .toList();
    }

    @AfterAll
    static void stop() {
        databases.forEach(SimulatedDatabase::close);
        ROOT.setLevel(usualLevel);
    }

    @Test
    void noHistoryBreaksAGuarantee() {
        Map<String, Long> counts = new ConcurrentSkipListMap<>();
        inParallel(FIRST_SEED, SEEDS, (seed, database) -> {
            check(seed, new Simulation(seed, database, PlantedBug.NONE), counts);
            check(seed, new BankHistory(seed, database, PlantedBug.NONE), counts);
            return false;
        });
        System.out.println(SEEDS + " seeds from " + FIRST_SEED + ": " + counts);
        if (SEEDS >= 100) {
            assertThat(counts)
                    .as("the histories reach the hard cases")
                    .containsKeys(
                            "stall",
                            "crash after a commit",
                            "crash after the provider",
                            "commit succeeds but reports failure",
                            "stored 500",
                            "request delayed",
                            "refund fails after succeeding",
                            "model wrong",
                            "answer pays",
                            "answer after paying",
                            "left to the operator",
                            "reply in_progress",
                            "reply circuit_open",
                            "reply duplicate_reference",
                            "reply duplicate_payment",
                            "reply duplicate_invoice",
                            "reply no payment",
                            "reply scheduled",
                            "refunded elsewhere",
                            "dispute lost",
                            "adopted",
                            "refunded by a token",
                            "webhook lost",
                            "restore seen by the provider",
                            "restore seen locally",
                            "cancelled again after a restore",
                            "workflow retry",
                            "workflow rollback",
                            "file made",
                            "file sent twice",
                            "file withdrawn",
                            "payment returned",
                            "bank payments restored");
        }
    }

    @Test
    void aSeedAlwaysGivesTheSameHistory() {
        for (long seed = 0; seed < 5; seed++) {
            List<String> first = historyOf(seed);

            assertThat(historyOf(seed)).isEqualTo(first);
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aPlantedBugIsCaught(PlantedBug bug) {
        boolean caught =
                inParallel(KNOWN_SEEDS.getOrDefault(bug, 0), 1000, (seed, database) -> catches(seed, database, bug));

        assertThat(caught).as("%s is caught by %s", bug, bug.caughtBy).isTrue();
    }

    @Test
    void everyCheckHasABugToCatch() {
        assertThat(Stream.of(PlantedBug.values()).map(bug -> bug.caughtBy)).contains(Invariant.values());
    }

    private static void check(long seed, SeededHistory history, Map<String, Long> counts) {
        try {
            history.run();
        } catch (AssertionError | RuntimeException failure) {
            System.out.println(String.join("\n", history.chance().trace));
            throw new AssertionError(
                    "Seed %d failed: %s. Repeat it with -Dsimulation.first-seed=%d -Dsimulation.seeds=1"
                            .formatted(seed, failure.getMessage(), seed),
                    failure);
        }
        history.chance().counts.forEach((what, count) -> counts.merge(what, count, Long::sum));
    }

    private static List<String> historyOf(long seed) {
        List<String> trace = new ArrayList<>();
        for (PlantedBug kind : List.of(PlantedBug.NONE, PlantedBug.RETURNS_ARE_OVERLOOKED)) {
            SeededHistory history = kind.historyOf(seed, databases.get(0), PlantedBug.NONE);
            history.run();
            trace.addAll(history.chance().trace);
        }
        return trace;
    }

    private static boolean catches(long seed, SimulatedDatabase database, PlantedBug bug) {
        try {
            bug.historyOf(seed, database, bug).run();
            return false;
        } catch (Invariant.Violation violation) {
            if (violation.check == bug.caughtBy) {
                // The violation shows the bug only if the same seed passes without it.
                bug.historyOf(seed, database, PlantedBug.NONE).run();
                System.out.println(bug + " is caught at seed " + seed);
            }
            return violation.check == bug.caughtBy;
        } catch (RuntimeException brokenInAnotherWay) {
            return false;
        }
    }

    /** Tries seeds, one on each database at a time, until one gives true or throws. */
    private static boolean inParallel(long first, long count, BiPredicate<Long, SimulatedDatabase> trial) {
        AtomicLong next = new AtomicLong(first);
        AtomicBoolean found = new AtomicBoolean();
        List<CompletableFuture<Void>> threads = databases.stream()
                .map(database -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                for (long seed = next.getAndIncrement();
                                        seed < first + count && !found.get();
                                        seed = next.getAndIncrement()) {
                                    found.compareAndSet(false, trial.test(seed, database));
                                }
                            } finally {
                                next.set(first + count);
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();
        CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new)).join();
        return found.get();
    }
}
