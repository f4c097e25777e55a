package dev.paymentagent.processing;

import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderError;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Counts the provider's answers that open no circuit but still need a person. */
@Component
public class ProviderMetrics {

    private static final Logger log = LoggerFactory.getLogger(ProviderMetrics.class);

    // Both exist from the start and have no labels, so that an alert sees their very first rise.
    private final Counter errors;
    private final Counter rateLimited;

    ProviderMetrics(MeterRegistry meters) {
        this.errors = meters.counter("payments.provider.errors");
        this.rateLimited = meters.counter("payments.provider.rate.limited");
    }

    public void observe(String paymentId, ProviderAnswer answer) {
        ProviderError error = answer.error();
        if (error != null) {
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
