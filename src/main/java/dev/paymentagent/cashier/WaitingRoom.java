package dev.paymentagent.cashier;

import dev.paymentagent.metrics.TurnedAway;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.run.Code;
import dev.paymentagent.settings.LoadLimits;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Bounds the runs that wait on a model or an agent, whichever entrance they came by, so that others still get in. */
@Component
class WaitingRoom {

    static final String FULL = "Too many requests are waiting for a model or an agent. Please try again shortly.";

    private final AtomicInteger waiting = new AtomicInteger();
    private final LoadLimits limits;
    private final TurnedAway turnedAway;

    WaitingRoom(LoadLimits limits, TurnedAway turnedAway, MeterRegistry meters) {
        this.limits = limits;
        this.turnedAway = turnedAway;
        meters.gauge("payments.runs.waiting", waiting);
    }

    static Reply full(Charged charged) {
        return Reply.problem(Code.OVERLOADED, FULL, charged);
    }

    /** Does the work, unless the room is full. */
    <T> Optional<T> admit(boolean asksModel, Supplier<T> work) {
        int bound = asksModel ? limits.maxModelRuns() : limits.maxWaitingRuns();
        if (waiting.getAndUpdate(runs -> runs < bound ? runs + 1 : runs) >= bound) {
            turnedAway.count(Code.OVERLOADED, "payments.max-model-runs is reached");
            return Optional.empty();
        }
        try {
            return Optional.of(work.get());
        } finally {
            waiting.decrementAndGet();
        }
    }
}
