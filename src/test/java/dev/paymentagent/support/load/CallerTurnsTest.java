package dev.paymentagent.support.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.support.LoadSettings;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallerTurnsTest {
    private static final Duration NO_WAIT = Duration.ZERO;

    private final FakeClock clock = new FakeClock();
    private final CallerTurns turns = new CallerTurns(new LoadSettings(null, null, 0, 2), clock);

    @Test
    void aBusyCallerGetsFewTurnsOnlyWhileAQuietOneIsAbout() {
        assertThat(turns.enter("quiet", true, NO_WAIT)).isTrue();
        turns.leave();

        assertThat(admitted("busy", 50)).isEqualTo(2);
        assertThat(turns.enter("quiet", true, NO_WAIT)).isTrue();
        turns.leave();
        clock.advance(Duration.ofSeconds(10));
        assertThat(admitted("busy", 50)).isEqualTo(CallerTurns.TURNS_WHEN_ALONE - 2);
    }

    @Test
    void aRemoteCallGivesTheTurnToTheNextRequest() {
        admitted("quiet", 1);
        admitted("busy", 2);

        boolean entered = turns.whileWaiting(() -> CompletableFuture.supplyAsync(() -> {
                    boolean got = turns.enter("busy", true, NO_WAIT);
                    turns.leave();
                    return got;
                })
                .join());

        assertThat(entered).isTrue();
    }

    @Test
    void requestsThatHangStopHoldingUpTheirCaller() {
        admitted("quiet", 1);
        admitted("busy", 2);

        assertThat(turns.enter("busy", true, Duration.ofMinutes(1))).isTrue();
    }

    @Test
    void aCrowdIsServedWhole() {
        admitted("quiet", 1);

        assertThat(Race.of(100, racer -> {
                    boolean entered = turns.enter("busy", true, Duration.ofMinutes(1));
                    turns.whileWaiting(() -> racer);
                    turns.leave();
                    return entered;
                }))
                .containsOnly(true);
    }

    @Test
    void theLastPlacesAreKeptOnceAnotherCallerHasAsked() {
        SharedRoom room = new SharedRoom(clock);
        assertThat(IntStream.range(0, 200).filter(n -> room.tryEnter("busy", 100)))
                .hasSize(100);
        assertThat(room.tryEnter("quiet", 100)).isFalse();

        IntStream.range(0, 20).forEach(n -> room.leave("busy"));

        assertThat(IntStream.range(0, 200).filter(n -> room.tryEnter("busy", 100)))
                .hasSize(10);
        assertThat(room.tryEnter("quiet", 100)).isTrue();
        clock.advance(Duration.ofMinutes(2));
        room.leave("quiet");
        assertThat(IntStream.range(0, 200).filter(n -> room.tryEnter("busy", 100)))
                .hasSize(10);
    }

    private long admitted(String caller, int requests) {
        return IntStream.range(0, requests)
                .filter(n -> turns.enter(caller, true, NO_WAIT))
                .count();
    }
}
