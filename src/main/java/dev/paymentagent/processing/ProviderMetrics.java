package dev.paymentagent.processing;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.remote.Spans;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Traces attempts, and counts the provider's answers that do not open the circuit but still need attention. */
@Component
class ProviderMetrics {

    private static final Logger log = LoggerFactory.getLogger(ProviderMetrics.class);

    // Both exist from the start and have no labels, so that an alert sees their very first rise.
    private final Counter errors;
    private final Counter rateLimited;
    private final Spans spans;

    ProviderMetrics(MeterRegistry meters, Spans spans) {
        this.spans = spans;
        this.errors = meters.counter("payments.provider.errors");
        this.rateLimited = meters.counter("payments.provider.rate.limited");
    }

    <A, T> Function<A, T> traced(Function<A, T> attempt) {
        return argument -> spans.around(CircuitSnapshot.PAYMENT_SERVICE, () -> attempt.apply(argument));
    }

    void observe(String paymentId, ProviderAnswer answer) {
        ProviderError error = answer.error();
        if (error != null && !error.reportsChangedCharge()) {
            errors.increment();
            log.error(
                    "The provider rejected our request for payment {}: type={} code={} param={} request_id={}",
                    paymentId,
                    error.type(),
                    error.code(),
                    error.param(),
                    error.requestId());
        }
        if (ProviderAnswer.RATE_LIMITED.equals(answer.code())) {
            rateLimited.increment();
        }
    }
}
