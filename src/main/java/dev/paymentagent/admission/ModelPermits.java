package dev.paymentagent.admission;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Limits how many runs wait for a model or a risk agent at once, so that other requests still get a thread. */
@Component
public class ModelPermits {

    private final Places waiting;
    private final LoadLimits limits;
    private final RejectionCounter rejections;

    ModelPermits(LoadLimits limits, RejectionCounter rejections, MeterRegistry meters, Clock clock) {
        this.waiting = new Places(clock);
        this.limits = limits;
        this.rejections = rejections;
        meters.gauge("payments.runs.waiting", waiting, Places::taken);
    }

    /**
     * Takes a permit at a run's first remote call, or throws a {@link RefusedException} at once.
     *
     * @param forModel false if the run asks only a risk agent
     */
    public void take(String caller, boolean forModel) {
        if (!waiting.tryEnter(caller, forModel ? limits.maxModelRuns() : limits.maxWaitingRuns())) {
            rejections.count(ErrorCode.OVERLOADED, "payments.max-model-runs is reached");
            throw new RefusedException(
                    ErrorCode.OVERLOADED,
                    "Too many requests are waiting for a model or an agent. Please try again shortly.");
        }
    }

    public void giveBack(String caller) {
        waiting.leave(caller);
    }
}
