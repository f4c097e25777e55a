package dev.paymentagent.processing;

import dev.paymentagent.payment.Charged;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.LoadLimits;
import dev.paymentagent.support.metrics.RejectionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Bounds the runs that wait on a model or an agent, whichever entrance they came by, so that others still get in. */
@Component
class AgentConcurrencyLimit {

    static final String FULL = "Too many requests are waiting for a model or an agent. Please try again shortly.";

    private final AtomicInteger waiting = new AtomicInteger();
    private final LoadLimits limits;
    private final RejectionCounter rejections;

    AgentConcurrencyLimit(LoadLimits limits, RejectionCounter rejections, MeterRegistry meters) {
        this.limits = limits;
        this.rejections = rejections;
        meters.gauge("payments.runs.waiting", waiting);
    }

    static PaymentResult full(Charged charged) {
        return PaymentResult.problem(ErrorCode.OVERLOADED, FULL, charged);
    }

    /** Does the work, unless the room is full. */
    <T> Optional<T> admit(boolean asksModel, Supplier<T> work) {
        int bound = asksModel ? limits.maxModelRuns() : limits.maxWaitingRuns();
        if (waiting.getAndUpdate(runs -> runs < bound ? runs + 1 : runs) >= bound) {
            rejections.count(ErrorCode.OVERLOADED, "payments.max-model-runs is reached");
            return Optional.empty();
        }
        try {
            return Optional.of(work.get());
        } finally {
            waiting.decrementAndGet();
        }
    }
}
