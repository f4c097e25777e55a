package dev.paymentagent.provider.stripe;

import dev.paymentagent.provider.stripe.FakeReply.Delivery;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** How {@link FakeStripe} treats one request. See also {@link Hold}. */
public interface Fault {

    FakeReply apply(Call call);

    /** The two layers that a request passes through. */
    interface Call {

        /** The idempotency layer: replays or refuses a known key, and otherwise runs and stores the endpoint's reply. */
        FakeReply once(Supplier<FakeReply> endpoint);

        /** The endpoint. A confirm or refund ends in this status, or is declined if there is a code. */
        FakeReply execute(String status, String declineCode);

        default FakeReply execute() {
            return execute("succeeded", null);
        }

        default FakeReply commit() {
            return once(this::execute);
        }
    }

    static Fault none() {
        return Call::commit;
    }

    /** Closes the connection without doing anything. The JDK repeats a dropped GET once, so drop those twice. */
    static Fault dropRequest() {
        return answer(FakeReply.raw(0, "").by(Delivery.DROP));
    }

    static Fault commitThenDrop() {
        return call -> call.commit().by(Delivery.DROP);
    }

    static Fault commitThenStopListening() {
        return call -> call.commit().by(Delivery.DROP_AND_STOP_LISTENING);
    }

    static Fault commitThenTrickle() {
        return call -> call.commit().by(Delivery.TRICKLE);
    }

    static Fault commitThenEmpty502() {
        return commitThenAnswer(FakeReply.raw(502, ""));
    }

    /** The key keeps the true reply. */
    static Fault commitThenAnswer(FakeReply reply) {
        return call -> {
            call.commit();
            return reply;
        };
    }

    /** A 500 that the key replays from then on. */
    static Fault stored500(boolean moneyMoves) {
        return call -> call.once(() -> {
            if (moneyMoves) {
                call.execute();
            }
            return FakeReply.error(500, "api_error", null).withHeader("Stripe-Should-Retry", "false");
        });
    }

    /** Answers ahead of the idempotency layer, and does nothing. */
    static Fault answer(FakeReply reply) {
        return call -> reply;
    }

    static Fault unavailable() {
        return answer(FakeReply.error(503, "api_error", null).withHeader("Stripe-Should-Retry", "true"));
    }

    static Fault invalidRequest() {
        return answer(FakeReply.invalid(400, "parameter_invalid_integer", "amount"));
    }

    static Fault unauthorized() {
        return answer(FakeReply.json(
                401,
                Map.of("error", Map.of("type", "invalid_request_error", "message", "Bad key: " + FakeStripe.API_KEY))));
    }

    static Fault conflict() {
        return answer(FakeReply.invalid(409, "idempotency_key_in_use"));
    }

    static Fault rateLimited() {
        return answer(FakeReply.invalid(429, "rate_limit"));
    }

    /** Accepts so many requests in any one second of real time, and answers the rest with 429. */
    static Fault limitPerSecond(int limit) {
        Deque<Long> accepted = new ArrayDeque<>();
        return call -> {
            synchronized (accepted) {
                long now = System.nanoTime();
                accepted.removeIf(at -> now - at >= TimeUnit.SECONDS.toNanos(1));
                if (accepted.size() >= limit) {
                    return rateLimited().apply(call);
                }
                accepted.add(now);
            }
            return call.commit();
        };
    }

    static Fault lockTimeout() {
        return answer(FakeReply.invalid(429, "lock_timeout").withHeader("Stripe-Should-Retry", "true"));
    }

    /** A confirm gets a 402. A refund is created as failed. */
    static Fault decline(String code) {
        return call -> call.once(() -> call.execute("failed", code));
    }

    /** Leaves a confirm in progress, until {@link FakeStripe#succeed} or {@link FakeStripe#fail}. */
    static Fault processing() {
        return endIn("processing");
    }

    /** For example {@code requires_action} on a confirm, or {@code pending} on a refund. */
    static Fault endIn(String status) {
        return call -> call.once(() -> call.execute(status, null));
    }
}
