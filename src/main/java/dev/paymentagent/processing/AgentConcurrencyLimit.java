package dev.paymentagent.processing;

import dev.paymentagent.agent.PaymentAgent;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.LoadLimits;
import dev.paymentagent.support.load.SharedRoom;
import dev.paymentagent.support.metrics.RejectionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Limits how many runs wait for a model or a risk agent at once, so that other requests still get a thread. */
@Component
class AgentConcurrencyLimit {

    static final String FULL = "Too many requests are waiting for a model or an agent. Please try again shortly.";

    private final SharedRoom waiting;
    private final LoadLimits limits;
    private final RejectionCounter rejections;

    AgentConcurrencyLimit(LoadLimits limits, RejectionCounter rejections, MeterRegistry meters, Clock clock) {
        this.waiting = new SharedRoom(clock);
        this.limits = limits;
        this.rejections = rejections;
        meters.gauge("payments.runs.waiting", waiting, SharedRoom::taken);
    }

    /** Does the work, or returns nothing at once if the limit is reached. */
    <T> Optional<T> run(String caller, PaymentAgent.Wait wait, Supplier<T> work) {
        if (wait == PaymentAgent.Wait.NONE) {
            return Optional.of(work.get());
        }
        int limit = wait == PaymentAgent.Wait.MODEL ? limits.maxModelRuns() : limits.maxWaitingRuns();
        if (!waiting.tryEnter(caller, limit)) {
            rejections.count(ErrorCode.OVERLOADED, "payments.max-model-runs is reached");
            return Optional.empty();
        }
        try {
            return Optional.of(work.get());
        } finally {
            waiting.leave(caller);
        }
    }
}
