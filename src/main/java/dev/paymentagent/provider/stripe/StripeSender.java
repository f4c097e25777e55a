package dev.paymentagent.provider.stripe;

import com.stripe.exception.StripeException;
import com.stripe.net.RequestOptions;
import com.stripe.net.RequestOptions.RequestOptionsBuilder;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.support.http.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Sends one request to Stripe, and sends it again while Stripe answers 429. Stripe does nothing with a request that it
 * answers so, and the idempotency key stays the same. No other failure is retried, because it may have moved money.
 */
final class StripeSender {

    private static final long FIRST_BACK_OFF_MILLIS = 100;
    private static final long LONGEST_BACK_OFF_MILLIS = 1000;
    private static final Duration LONGEST_RESERVE = Duration.ofMillis(1500);

    /** A request that had this long and still timed out cannot blame its wait in line. */
    private static final Duration ENOUGH_TIME = Duration.ofSeconds(5);

    interface Request<T> {
        T send(RequestOptionsBuilder options) throws StripeException;
    }

    private final StripeSettings settings;
    private final RequestPacer pacer;

    StripeSender(StripeSettings settings) {
        this.settings = settings;
        this.pacer = new RequestPacer(settings.maxRequestsPerSecond());
    }

    <T> T send(Deadline deadline, Request<T> request) throws StripeException {
        // A request sent at the last moment would time out, and a clean failure would become an unknown outcome.
        Duration reserve = Collections.min(List.of(deadline.left().dividedBy(10), LONGEST_RESERVE));
        long backOffMillis = FIRST_BACK_OFF_MILLIS;
        while (pacer.awaitTurn(deadline, reserve)) {
            boolean shortOfTime = deadline.left().compareTo(ENOUGH_TIME) < 0;
            try {
                T reply = request.send(options(deadline));
                pacer.accepted();
                return reply;
            } catch (NoReplyException silence) {
                boolean lostTimeInLine = silence.reason.equals("timeout") && shortOfTime && pacer.isHoldingRequestsUp();
                throw lostTimeInLine ? new NoReplyException(ProviderAnswer.RATE_LIMITED, silence.maybeSent) : silence;
            } catch (StripeException refusal) {
                if (!noteAndSayIfRetryable(refusal) || !deadline.sooner(reserve).pause(backOffMillis)) {
                    throw refusal;
                }
                backOffMillis = Math.min(2 * backOffMillis, LONGEST_BACK_OFF_MILLIS);
            }
        }
        throw new NoReplyException(ProviderAnswer.RATE_LIMITED, false);
    }

    private boolean noteAndSayIfRetryable(StripeException refusal) {
        // A 429 without Stripe's error document may be a proxy's, sent after Stripe did the work.
        boolean retryable = refusal.getStripeError() != null && refusal.getStatusCode() == 429;
        // A lock timeout is about one object, so it is no reason to slow the others down.
        if (retryable
                && !StripeFailures.LOCK_TIMEOUT.equals(refusal.getStripeError().getCode())) {
            pacer.refused();
        } else {
            pacer.accepted();
        }
        return retryable;
    }

    private RequestOptionsBuilder options(Deadline deadline) {
        return RequestOptions.builder()
                .setApiKey(settings.apiKey())
                .setBaseUrl(settings.baseUrl())
                .setMaxNetworkRetries(0)
                .setReadTimeout(Math.toIntExact(deadline.left().toMillis()));
    }
}
