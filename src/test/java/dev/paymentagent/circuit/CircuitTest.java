package dev.paymentagent.circuit;

import static dev.paymentagent.circuit.CircuitState.CLOSED;
import static dev.paymentagent.circuit.CircuitState.HALF_OPEN;
import static dev.paymentagent.circuit.CircuitState.OPEN;
import static dev.paymentagent.circuit.Replica.COOLDOWN;
import static dev.paymentagent.circuit.Replica.LEASE;
import static dev.paymentagent.circuit.Replica.OK;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestDatabases;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class CircuitTest {

    private static final TestDatabases.Store STORE = TestDatabases.create(TestDatabases.Kind.SQLITE);

    private final FakeClock clock = new FakeClock();
    private final CircuitRepository rows = new CircuitRepository(
            STORE.jdbc(), STORE.transactions(), (topic, data) -> {}, Samples.auditLog(STORE.jdbc()));
    private Replica service;

    @BeforeEach
    void start() {
        STORE.jdbc().sql("DELETE FROM circuits").update();
        service = new Replica(clock, rows);
    }

    @AfterAll
    static void stop() {
        STORE.close();
    }

    @Test
    void threeFailuresOpenItAndOneTrialAMinuteLaterClosesIt() {
        assertThat(service.succeed()).isTrue();
        assertThat(Stream.generate(service::fail).limit(5)).containsExactly(true, true, true, false, false);
        Instant opened = clock.instant();

        clock.advance(ofMillis(59_999));
        assertThat(service.succeed()).isFalse();
        assertThat(service.snapshot())
                .isEqualTo(new CircuitSnapshot(
                        "paymentService", OPEN, false, false, 3, 3, COOLDOWN, ofMillis(1), opened, clock.instant()));

        clock.advance(ofMillis(1));
        assertThat(service.state()).isEqualTo(HALF_OPEN);
        assertThat(service.snapshot().admitting()).isTrue();
        assertThat(service.succeed()).isTrue();
        assertThat(service.state()).isEqualTo(CLOSED);
        assertThat(service.snapshot().failureCount()).isZero();
    }

    @Test
    void aSuccessEndsTheStreak() {
        service.fail();
        service.fail();
        service.succeed();
        service.fail();

        assertThat(service.state()).isEqualTo(CLOSED);
        assertThat(service.snapshot().failureCount()).isEqualTo(1);
    }

    @Test
    void aFailedTrialOpensItForAnotherFullCooldown() {
        tripAndWait();
        service.answerAfter(() -> clock.advance(ofSeconds(7)), "timeout");

        assertThat(service.state()).isEqualTo(OPEN);
        assertThat(service.snapshot().retryAfter()).isEqualTo(COOLDOWN);
    }

    @Test
    void workRunsOnTheCallersThreadWithTheTimeoutThatApplies() {
        List<Object> seen = new ArrayList<>();
        Function<Duration, String> work = timeout -> {
            seen.addAll(List.of(Thread.currentThread(), timeout));
            return OK;
        };
        service.call(work);
        tripAndWait();
        service.call(work);

        assertThat(seen)
                .containsExactly(
                        Thread.currentThread(), Replica.TIMEOUT, Thread.currentThread(), Replica.TRIAL_TIMEOUT);
    }

    @Test
    void racingCallersGetOneTrialPerCooldown() {
        service.trip();
        for (int round = 0; round < 25; round++) {
            clock.advance(COOLDOWN);
            CountDownLatch refused = new CountDownLatch(15);
            List<Boolean> admitted = Race.of(16, caller -> {
                boolean passed = service.answerAfter(() -> Race.await(refused), "unavailable");
                refused.countDown();
                return passed;
            });
            assertThat(admitted).containsOnlyOnce(true);
        }
        assertThat(service.count("refusals")).isEqualTo(25 * 15);
    }

    @Test
    void racingFailuresOpenItOnce() {
        CountDownLatch inFlight = new CountDownLatch(16);
        Runnable together = () -> {
            inFlight.countDown();
            Race.await(inFlight);
        };

        assertThat(Race.of(16, caller -> service.answerAfter(together, "timeout")))
                .containsOnly(true);
        assertThat(service.snapshot().failureCount()).isEqualTo(3);
        assertThat(service.count("openings")).isEqualTo(1);
        assertThat(service.count("timeouts")).isEqualTo(16);
    }

    @Test
    void aTrialThatThrowsReopensItAndTheCallerGetsWhatWasThrown() {
        tripAndWait();
        Error error = new StackOverflowError();
        assertThatThrownBy(() -> service.call(timeout -> {
                    throw error;
                }))
                .isSameAs(error);

        assertThat(service.state()).isEqualTo(OPEN);
        clock.advance(COOLDOWN);
        assertThat(service.succeed()).isTrue();
    }

    @Test
    void aTrialThatHangsReopensItAndCannotCloseItLater() {
        tripAndWait();
        List<CircuitState> states = new ArrayList<>();
        boolean answered = service.answerAfter(
                () -> {
                    clock.advance(LEASE.minusMillis(1));
                    states.add(service.state());
                    clock.advance(ofMillis(1));
                    states.add(service.state());
                },
                OK);

        assertThat(answered).isTrue();
        assertThat(states).containsExactly(HALF_OPEN, OPEN);
        assertThat(service.snapshot().retryAfter()).isEqualTo(COOLDOWN);
        assertThat(service.count("trials", "result", "late")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {OK, "timeout"})
    void anOlderCallCannotPoseAsTheTrial(String lateAnswer) {
        service.answerAfter(this::tripAndWait, lateAnswer);

        assertThat(service.resilience4j.getState()).isEqualTo(State.HALF_OPEN);
        assertThat(service.snapshot().admitting()).isTrue();
    }

    @Test
    void anOperatorHoldsItOpenUntilClosingIt() {
        service.circuit.forceOpen(Samples.OPERATOR);
        clock.advance(Duration.ofDays(2));
        assertThat(service.succeed()).isFalse();
        assertThat(service.snapshot().forced()).isTrue();

        service.circuit.close(Samples.OPERATOR);
        assertThat(service.succeed()).isTrue();
    }

    @Test
    void slowSuccessesAreMeasuredAndNeverOpenIt() {
        for (int call = 0; call < 5; call++) {
            service.answerAfter(() -> clock.advance(ofSeconds(90)), OK);
        }

        assertThat(service.state()).isEqualTo(CLOSED);
        assertThat(service.count("slow.calls")).isEqualTo(5);
        assertThat(service.metrics
                        .timer("payments.circuit.call.duration", "circuit", "paymentService")
                        .totalTime(TimeUnit.SECONDS))
                .isEqualTo(450);
    }

    @Test
    void aWindowOfTimeForgetsOldFailuresByTheInjectedClock() {
        service = new Replica(
                clock,
                rows,
                CircuitBreakerConfig.from(TestCircuits.DEFAULTS)
                        .slidingWindow(10, 4, SlidingWindowType.TIME_BASED)
                        .failureRateThreshold(50)
                        .build());
        service.trip();
        clock.advance(ofSeconds(11));
        service.fail();
        service.fail();
        service.succeed();
        assertThat(service.state()).isEqualTo(CLOSED);
        assertThat(service.snapshot().failureCount())
                .isLessThan(service.snapshot().threshold());

        service.succeed();
        assertThat(service.state()).isEqualTo(OPEN);
        assertThat(List.of(service.snapshot().failureCount(), service.snapshot().threshold()))
                .containsOnly(2);
    }

    @Test
    void metricsAndTheLogTellTheStoryWithoutUpstreamText() {
        var lines = new ListAppender<ILoggingEvent>();
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Circuit.class);
        logger.setLevel(Level.INFO);
        logger.addAppender(lines);
        lines.start();

        clock.advance(ofSeconds(5));
        service.call(timeout -> "timeout");
        service.call(timeout -> "HTTP 500: no such customer Dana");
        service.fail();
        service.fail();
        service.circuit.countRefusal();
        clock.advance(ofSeconds(67));
        service.succeed();
        logger.detachAppender(lines);
        logger.setLevel(null);

        assertThat(service.count("attempts")).isEqualTo(4);
        assertThat(service.count("refusals")).isEqualTo(2);
        assertThat(service.count("timeouts")).isEqualTo(1);
        assertThat(service.count("failures", "cause", "other")).isEqualTo(1);
        assertThat(service.count("trials", "result", "success")).isEqualTo(1);
        assertThat(Stream.of("closed", "open", "half_open")
                        .map(state -> service.count("state.seconds", "state", state)))
                .containsExactly(5.0, 60.0, 7.0);
        assertThat(lines.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .containsExactly(
                        "Circuit paymentService is OPEN until 2026-03-02T09:01:05Z, after 3 failures",
                        "Circuit paymentService is HALF_OPEN",
                        "Circuit paymentService is CLOSED");
    }

    private void tripAndWait() {
        service.trip();
        clock.advance(COOLDOWN);
    }
}
