package dev.paymentagent.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

class AdmissionTest {
    private final FakeClock clock = new FakeClock();
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final Admission admission = new Admission(
            new LoadLimits(100, 200, 0),
            new LoadSettings(null, null, 0, 2),
            new RejectionCounter(meters, clock),
            meters,
            clock);

    @Test
    void aBusyCallerGetsFewTurnsOnlyWhileAQuietOneIsAbout() {
        admit("quiet").orElseThrow().close();

        assertThat(admitted("busy", 50)).isEqualTo(2);
        admit("quiet").orElseThrow().close();
        clock.advance(Duration.ofSeconds(10));
        assertThat(admitted("busy", 50)).isEqualTo(Admission.TURNS_WHEN_ALONE - 2);
    }

    @Test
    void aRemoteCallGivesTheTurnToTheNextRequestAndThenCountsAgain() {
        admitted("quiet", 1);
        admitted("busy", 1);

        long meanwhile = whileWaiting(admit("busy").orElseThrow(), () -> admitted("busy", 5));

        assertThat(meanwhile).isOne();
        assertThat(admitted("busy", 5)).isZero();
    }

    @Test
    void requestsThatHangStopHoldingUpTheirCaller() {
        admitted("quiet", 1);
        admitted("busy", 2);

        assertThat(admission.admit("busy", true, Duration.ofMinutes(1))).isPresent();
    }

    @Test
    void aCrowdIsServedWholeAndLeavesNothingTaken() {
        admitted("quiet", 1);

        assertThat(Race.of(100, racer -> {
                    try (Ticket ticket =
                            admission.admit("busy", true, Duration.ofMinutes(1)).orElseThrow()) {
                        return whileWaiting(ticket, () -> true);
                    }
                }))
                .containsOnly(true);
        assertThat(meters.get("payments.requests.active").gauge().value()).isOne();
    }

    @Test
    void theLastPlacesAreKeptOnceAnotherCallerHasAsked() {
        Places room = new Places(clock);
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

    private Optional<Ticket> admit(String caller) {
        return admission.admit(caller, true, Duration.ZERO);
    }

    private long admitted(String caller, int requests) {
        return IntStream.range(0, requests)
                .filter(n -> admit(caller).isPresent())
                .count();
    }

    private static <T> T whileWaiting(Ticket ticket, Supplier<T> call) {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.setAttribute(Ticket.ATTRIBUTE, ticket);
        RequestContextHolder.setRequestAttributes(new ServletRequestAttributes(request));
        try {
            return Ticket.whileWaiting(call);
        } finally {
            RequestContextHolder.resetRequestAttributes();
        }
    }
}
