package dev.paymentagent.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestDatabases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Overlapping calls, ending in any order, must leave the real circuit where a few lines of arithmetic say. */
class CircuitPropertyTest {

    private static final TestDatabases.Store STORE = TestDatabases.create(TestDatabases.Kind.SQLITE);
    private static final ExecutorService CALLERS = Executors.newCachedThreadPool();

    /** A trial is booked as failed at the end of its 15 s lease, until it says otherwise. Times are in seconds. */
    static final class Model {
        long now;
        long retryAt;
        int streak;
        int epoch;

        boolean admits() {
            return streak < 3 || now >= retryAt;
        }

        /** Admits a call, and returns what to do with its result. */
        Consumer<Boolean> start() {
            boolean trial = streak >= 3;
            long leaseEnd = trial ? now + 15 : Long.MAX_VALUE;
            retryAt = trial ? leaseEnd + 60 : retryAt;
            int ticket = epoch;
            return healthy -> {
                if (ticket == epoch && now < leaseEnd) {
                    streak = healthy ? 0 : streak + 1;
                    retryAt = now + 60;
                    epoch += streak >= 3 ? 1 : 0;
                }
            };
        }
    }

    enum Action {
        START,
        SUCCEED,
        FAIL,
        WAIT
    }

    /** @param number the seconds to wait, or which call in flight to end */
    record Step(Action action, int number) {}

    record Call(CompletableFuture<String> answer, CompletableFuture<?> returned, Consumer<Boolean> inModel) {
        void end(boolean healthy) {
            answer.complete(healthy ? Replica.OK : "unavailable");
            returned.join();
            inModel.accept(healthy);
        }
    }

    @StatisticsReport(onFailureOnly = true)
    @Property(tries = 300, seed = "60003")
    void agreesWithTheModel(@ForAll("histories") List<Step> history) {
        STORE.jdbc().sql("DELETE FROM circuits").update();
        FakeClock clock = new FakeClock();
        Replica real = new Replica(
                clock,
                new CircuitRepository(
                        STORE.jdbc(), STORE.transactions(), (topic, data) -> {}, Samples.auditLog(STORE.jdbc())));
        Model model = new Model();
        List<Call> inFlight = new ArrayList<>();
        try {
            for (Step step : history) {
                if (step.action() == Action.WAIT) {
                    clock.advance(Duration.ofSeconds(step.number()));
                    model.now += step.number();
                } else if (step.action() == Action.START) {
                    boolean trial = model.streak >= 3;
                    Optional<Call> call = start(real, model);
                    call.ifPresent(inFlight::add);
                    Statistics.collect(call.isEmpty() ? "refused" : trial ? "trial" : "admitted");
                } else if (!inFlight.isEmpty()) {
                    inFlight.remove(step.number() % inFlight.size()).end(step.action() == Action.SUCCEED);
                }
                assertThat(real.snapshot().admitting()).isEqualTo(model.admits());
                assertThat(real.state() == CircuitState.CLOSED).isEqualTo(model.streak < 3);
                assertThat(Math.min(real.snapshot().failureCount(), 3)).isEqualTo(Math.min(model.streak, 3));
                assertThat(real.resilience4j.getState().name())
                        .isEqualTo(real.state().name());
            }
        } finally {
            inFlight.forEach(call -> call.end(true));
        }
        // A circuit that refused every call, or never opened, would show little.
        Statistics.coverage(calls -> {
            calls.check("admitted").percentage(share -> share > 20);
            calls.check("refused").percentage(share -> share > 20);
            calls.check("trial").percentage(share -> share > 5);
        });
    }

    private static Optional<Call> start(Replica real, Model model) {
        var entered = new CompletableFuture<Boolean>();
        var answer = new CompletableFuture<String>();
        var returned = CompletableFuture.runAsync(
                () -> real.call(timeout -> {
                    entered.complete(true);
                    return answer.join();
                }),
                CALLERS);
        CompletableFuture.anyOf(entered, returned).join();
        assertThat(entered.isDone()).isEqualTo(model.admits());
        return entered.isDone() ? Optional.of(new Call(answer, returned, model.start())) : Optional.empty();
    }

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<Action> actions = Arbitraries.frequency(
                Tuple.of(5, Action.START),
                Tuple.of(1, Action.SUCCEED),
                Tuple.of(3, Action.FAIL),
                Tuple.of(2, Action.WAIT));
        return Combinators.combine(actions, Arbitraries.of(0, 1, 14, 15, 45, 59, 60))
                .as(Step::new)
                .list()
                .ofMinSize(40)
                .ofMaxSize(120);
    }

    @AfterContainer
    static void stop() {
        CALLERS.shutdown();
        STORE.close();
    }
}
