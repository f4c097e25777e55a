package dev.paymentagent.provider.stripe;

import com.stripe.exception.StripeException;
import com.stripe.net.RequestOptions;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.remote.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request to Stripe, and retries it with the same idempotency key while Stripe answers 429. Stripe does not
 * act on a rate-limited request. No other failure is retried, because it may have moved money.
 */
final class StripeSender {

    private static final long FIRST_BACK_OFF_MILLIS = 100;
    private static final long LONGEST_BACK_OFF_MILLIS = 1000;
    private static final Duration LONGEST_RESERVE = Duration.ofMillis(1500);

    /** If a request had this long and still timed out, the timeout is not blamed on the pacer. */
    private static final Duration ENOUGH_TIME = Duration.ofSeconds(5);

    interface Request<T> {
        T send(RequestOptions options) throws StripeException;
    }

    private final StripeSettings settings;
    private final RequestPacer pacer;

    StripeSender(StripeSettings settings) {
        this.settings = settings;
        this.pacer = new RequestPacer(settings.maxRequestsPerSecond());
    }

    <T> T send(Deadline deadline, Request<T> request) throws StripeException {
        return send(deadline, null, request);
    }

    <T> T send(Deadline deadline, @Nullable String idempotencyKey, Request<T> request) throws StripeException {
        // A request sent at the last moment would time out, and a clean failure would become an unknown outcome.
        Duration reserve = Collections.min(List.of(deadline.left().dividedBy(10), LONGEST_RESERVE));
        long backOffMillis = FIRST_BACK_OFF_MILLIS;
        while (pacer.awaitTurn(deadline, reserve)) {
            boolean shortOfTime = deadline.left().compareTo(ENOUGH_TIME) < 0;
            try {
                T reply = request.send(options(deadline, idempotencyKey));
                pacer.accepted();
                return reply;
            } catch (NoReplyException noReply) {
                boolean delayedByPacer = noReply.reason.equals("timeout") && shortOfTime && pacer.isDelayingRequests();
                throw delayedByPacer ? new NoReplyException(ProviderAnswer.RATE_LIMITED, noReply.maybeSent) : noReply;
            } catch (StripeException error) {
                // A 429 without Stripe's error document may come from a proxy, after Stripe did the work.
                boolean retryable = error.getStripeError() != null && error.getStatusCode() == 429;
                // A lock timeout concerns one object, so it is no reason to slow other requests down.
                if (retryable
                        && !StripeFailures.LOCK_TIMEOUT.equals(
                                error.getStripeError().getCode())) {
                    pacer.rateLimited();
                } else {
                    pacer.accepted();
                }
                if (!retryable || !deadline.sooner(reserve).pause(backOffMillis)) {
                    throw error;
                }
                backOffMillis = Math.min(2 * backOffMillis, LONGEST_BACK_OFF_MILLIS);
            }
        }
        throw new NoReplyException(ProviderAnswer.RATE_LIMITED, false);
    }

    private RequestOptions options(Deadline deadline, @Nullable String idempotencyKey) {
        return RequestOptions.builder()
                .setApiKey(settings.apiKey())
                .setBaseUrl(settings.baseUrl())
                .setMaxNetworkRetries(0)
                .setIdempotencyKey(idempotencyKey)
                .setReadTimeout(Math.toIntExact(deadline.left().toMillis()))
                .build();
    }
}
