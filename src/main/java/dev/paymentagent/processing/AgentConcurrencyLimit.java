package dev.paymentagent.processing;

import dev.paymentagent.agent.PaymentAgent;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.LoadLimits;
import dev.paymentagent.support.metrics.RejectionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Limits how many runs wait for a model or a risk agent at once, so that other requests still get a thread. */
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

    /** Does the work, or returns nothing at once if the limit is reached. */
    <T> Optional<T> run(PaymentAgent.Wait wait, Supplier<T> work) {
        if (wait == PaymentAgent.Wait.NONE) {
            return Optional.of(work.get());
        }
        int limit = wait == PaymentAgent.Wait.MODEL ? limits.maxModelRuns() : limits.maxWaitingRuns();
        if (waiting.getAndUpdate(runs -> runs < limit ? runs + 1 : runs) >= limit) {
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
