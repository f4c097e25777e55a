package dev.paymentagent.admission;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.testing.FakeClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class RejectionCounterTest {

    private final Logger log = (Logger) LoggerFactory.getLogger(RejectionCounter.class);
    private final ListAppender<ILoggingEvent> lines = new ListAppender<>();

    @BeforeEach
    void listen() {
        lines.start();
        log.addAppender(lines);
        log.setLevel(Level.INFO);
    }

    @AfterEach
    void stopListening() {
        log.detachAppender(lines);
        log.setLevel(null);
    }

    @Test
    void everyRefusalIsCountedAndOnlyTheEndsOfASpellAreLogged() {
        FakeClock clock = new FakeClock();
        MeterRegistry meters = new SimpleMeterRegistry();
        RejectionCounter rejections = new RejectionCounter(meters, clock);

        for (int second = 0; second < 200; second++) {
            if (second < 100) {
                rejections.count(ErrorCode.OVERLOADED, "full");
            }
            clock.advance(Duration.ofSeconds(1));
            rejections.runOnce();
        }
        rejections.count(ErrorCode.OVERLOADED, "full again");

        assertThat(meters.counter("payments.turned.away", "code", "overloaded").count())
                .isEqualTo(101);
        assertThat(lines.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .containsExactly(
                        "Requests are being refused as overloaded: full",
                        "Requests are no longer refused as overloaded, after 100 of them",
                        "Requests are being refused as overloaded: full again");
    }
}
