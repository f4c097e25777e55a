package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.StripeException;
import com.stripe.model.StripeError;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a failed request says about money. Stripe's messages are never logged: they can quote the key. */
final class StripeFailures {

    static final String LOCK_TIMEOUT = "lock_timeout";

    private static final Logger log = LoggerFactory.getLogger(StripeFailures.class);

    private StripeFailures() {}

    /** OPEN stands for a decline. REJECTED and UNAVAILABLE are given only when the request certainly did nothing. */
    static ProviderAnswer classify(Exception failure, String subject) {
        if (failure instanceof NoReplyException silence) {
            return ProviderAnswer.failure(silence.maybeSent ? Kind.UNKNOWN : Kind.UNAVAILABLE, silence.reason);
        }
        // A status without Stripe's error document may be a proxy's, sent after Stripe did the work.
        if (failure instanceof StripeException refusal && refusal.getStripeError() != null) {
            return classify(refusal);
        }
        log.warn(
                "Stripe's reply about {} could not be read ({})",
                subject,
                failure.getClass().getSimpleName());
        return ProviderAnswer.failure(Kind.UNKNOWN, "unreadable_reply");
    }

    private static ProviderAnswer classify(StripeException refusal) {
        StripeError error = refusal.getStripeError();
        String code = StripeObjects.code(error);
        // Stripe also answers 402 to some requests that fail through no fault of the customer's.
        int status = refusal.getStatusCode() == 402 && ProviderError.INVALID_REQUEST.equals(error.getType())
                ? 400
                : refusal.getStatusCode();
        if ("idempotency_error".equals(error.getType()) && status != 409) {
            return ourMistake(Kind.PROCESSING, "idempotency_error", refusal);
        }
        return switch (status) {
            case 400, 404 -> ourMistake(Kind.REJECTED, requireNonNullElse(code, "invalid_request"), refusal);
            case 401, 403 -> {
                log.error("Stripe answered {}: check payments.stripe.api-key and its permissions", status);
                yield ourMistake(Kind.UNAVAILABLE, "provider_key_refused", refusal);
            }
            case 402 -> ProviderAnswer.failure(Kind.OPEN, requireNonNullElse(code, "card_declined"));
            case 409 -> ProviderAnswer.failure(Kind.PROCESSING, requireNonNullElse(code, "conflict"));
            // A lock timeout means that some other request is working on this very object.
            case 429 ->
                LOCK_TIMEOUT.equals(code)
                        ? ProviderAnswer.failure(Kind.PROCESSING, LOCK_TIMEOUT)
                        : ProviderAnswer.failure(Kind.UNAVAILABLE, ProviderAnswer.RATE_LIMITED);
            default -> ProviderAnswer.failure(Kind.UNKNOWN, "http_" + status);
        };
    }

    private static ProviderAnswer ourMistake(Kind kind, String code, StripeException refusal) {
        StripeError error = refusal.getStripeError();
        String type = requireNonNullElse(error.getType(), ProviderError.INVALID_REQUEST);
        return new ProviderAnswer(
                kind, null, code, new ProviderError(type, error.getCode(), error.getParam(), refusal.getRequestId()));
    }
}
