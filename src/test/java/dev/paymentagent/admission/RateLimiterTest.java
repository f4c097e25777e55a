package dev.paymentagent.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RateLimiterTest {

    private final FakeClock clock = new FakeClock();

    @Test
    void racingRequestsGetExactlyOneSecondsWorth() {
        RateLimiter limit = new RateLimiter(7, clock);

        assertThat(Race.of(50, runner -> limit.take("shop")))
                .filteredOn(Optional::isEmpty)
                .hasSize(7);
        assertThat(limit.take("another")).isEmpty();
    }

    @Test
    void aRefusalSaysHowLongToWaitAndCostsNothing() {
        RateLimiter limit = new RateLimiter(0.25, clock);
        assertThat(limit.take("shop")).isEmpty();

        clock.advance(Duration.ofSeconds(1));
        assertThat(limit.take("shop")).contains(Duration.ofSeconds(3));
        assertThat(limit.take("shop")).contains(Duration.ofSeconds(3));

        clock.advance(Duration.ofSeconds(3));
        assertThat(limit.take("shop")).isEmpty();
    }

    @Test
    void idleTimeIsNotSavedUp() {
        RateLimiter limit = new RateLimiter(1, clock);
        limit.take("shop");

        clock.advance(Duration.ofHours(1));

        assertThat(limit.take("shop")).isEmpty();
        assertThat(limit.take("shop")).isPresent();
    }

    @Test
    void aClockThatIsSetBackLocksNobodyOut() {
        RateLimiter limit = new RateLimiter(1, clock);
        limit.take("shop");

        clock.advance(Duration.ofHours(-1));

        assertThat(limit.take("shop")).isEmpty();
        assertThat(limit.take("shop")).contains(Duration.ofSeconds(1));
    }
}
