package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.StripeException;
import com.stripe.model.StripeError;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out whether a failed request may have moved money. Stripe's messages can quote the key, so none is logged. */
final class StripeFailures {

    static final String LOCK_TIMEOUT = "lock_timeout";

    private static final Logger log = LoggerFactory.getLogger(StripeFailures.class);

    private StripeFailures() {}

    /** OPEN means a decline. REJECTED and UNAVAILABLE are returned only if the request certainly had no effect. */
    static ProviderAnswer classify(Exception failure, String subject) {
        if (failure instanceof NoReplyException noReply) {
            return ProviderAnswer.failure(noReply.maybeSent ? Kind.UNKNOWN : Kind.UNAVAILABLE, noReply.reason);
        }
        // A status without Stripe's error document may come from a proxy, after Stripe did the work.
        if (failure instanceof StripeException reply && reply.getStripeError() != null) {
            return classify(reply);
        }
        log.warn(
                "Stripe's reply about {} could not be read ({})",
                subject,
                failure.getClass().getSimpleName());
        return ProviderAnswer.failure(Kind.UNKNOWN, "unreadable_reply");
    }

    private static ProviderAnswer classify(StripeException reply) {
        StripeError error = reply.getStripeError();
        String code = StripeObjects.code(error);
        if (ProviderAnswer.APPROVAL_REQUIRED.equals(error.getCode())) {
            return ProviderAnswer.failure(Kind.PROCESSING, ProviderAnswer.APPROVAL_REQUIRED);
        }
        // Stripe also answers 402 to some invalid requests, which are not declines.
        int status = reply.getStatusCode() == 402 && ProviderError.INVALID_REQUEST.equals(error.getType())
                ? 400
                : reply.getStatusCode();
        if ("idempotency_error".equals(error.getType()) && status != 409) {
            return requestError(Kind.PROCESSING, "idempotency_error", reply);
        }
        return switch (status) {
            case 400, 404 -> requestError(Kind.REJECTED, requireNonNullElse(code, "invalid_request"), reply);
            case 401, 403 -> {
                log.error("Stripe answered {}: check payments.stripe.api-key and its permissions", status);
                yield requestError(Kind.UNAVAILABLE, "provider_key_refused", reply);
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

    private static ProviderAnswer requestError(Kind kind, String code, StripeException reply) {
        StripeError error = reply.getStripeError();
        String type = requireNonNullElse(error.getType(), ProviderError.INVALID_REQUEST);
        return new ProviderAnswer(
                kind, null, code, new ProviderError(type, error.getCode(), error.getParam(), reply.getRequestId()));
    }
}
