package dev.paymentagent.stripe;

import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.StripeException;
import com.stripe.model.StripeError;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a failed request says about money. Stripe's messages are never logged: they can quote the key. */
final class StripeFailures {

    private static final Logger log = LoggerFactory.getLogger(StripeFailures.class);

    private StripeFailures() {}

    /** OPEN stands for a decline. REJECTED and UNAVAILABLE are given only when the request certainly did nothing. */
    static ProviderAnswer classify(Exception failure, String subject) {
        if (failure instanceof NoReplyException silence) {
            return ProviderAnswer.failure(silence.maybeSent ? Kind.UNKNOWN : Kind.UNAVAILABLE, silence.reason);
        }
        // A status without Stripe's error document may be a proxy's, sent after Stripe did the work.
        if (failure instanceof StripeException refusal && refusal.getStripeError() != null) {
            return classify(refusal.getStatusCode(), refusal.getStripeError(), subject);
        }
        log.warn(
                "Stripe's reply about {} could not be read ({})",
                subject,
                failure.getClass().getSimpleName());
        return ProviderAnswer.failure(Kind.UNKNOWN, "unreadable_reply");
    }

    private static ProviderAnswer classify(int status, StripeError error, String subject) {
        String code = StripeObjects.code(error);
        if ("idempotency_error".equals(error.getType()) && status != 409) {
            log.error("Stripe has seen the idempotency key of {} with other parameters", subject);
            return ProviderAnswer.failure(Kind.PROCESSING, "idempotency_error");
        }
        return switch (status) {
            case 400, 404 -> ProviderAnswer.failure(Kind.REJECTED, requireNonNullElse(code, "invalid_request"));
            case 401, 403 -> {
                log.error("Stripe answered {}: check payments.stripe.api-key and its permissions", status);
                yield ProviderAnswer.failure(Kind.UNAVAILABLE, "provider_key_refused");
            }
            case 402 -> ProviderAnswer.failure(Kind.OPEN, requireNonNullElse(code, "card_declined"));
            case 409 -> ProviderAnswer.failure(Kind.PROCESSING, requireNonNullElse(code, "conflict"));
            // A lock timeout means that some other request is working on this very object.
            case 429 ->
                "lock_timeout".equals(code)
                        ? ProviderAnswer.failure(Kind.PROCESSING, "lock_timeout")
                        : ProviderAnswer.failure(Kind.UNAVAILABLE, "rate_limited");
            default -> ProviderAnswer.failure(Kind.UNKNOWN, "http_" + status);
        };
    }
}
