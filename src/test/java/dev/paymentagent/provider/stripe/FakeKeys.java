package dev.paymentagent.provider.stripe;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Stripe's idempotency layer. */
final class FakeKeys {

    private static final Duration RETENTION = Duration.ofHours(24);

    /** The reply is null while the request runs. */
    private record Use(FakeRequest request, Instant at, FakeReply reply) {}

    private final Clock clock;
    private final Map<String, Use> uses = new HashMap<>();

    FakeKeys(Clock clock) {
        this.clock = clock;
    }

    FakeReply once(FakeRequest request, Supplier<FakeReply> endpoint) {
        if (request.idempotencyKey() == null) {
            return endpoint.get();
        }
        return claim(request).orElseGet(() -> store(request, endpoint.get()));
    }

    /** Claims the key, or gives the reply that an earlier use of it dictates. */
    private synchronized Optional<FakeReply> claim(FakeRequest request) {
        Use earlier = uses.get(request.idempotencyKey());
        if (earlier == null || !earlier.at().plus(RETENTION).isAfter(clock.instant())) {
            uses.put(request.idempotencyKey(), new Use(request, clock.instant(), null));
            return Optional.empty();
        }
        if (earlier.request().endpoint() != request.endpoint()
                || !Objects.equals(earlier.request().objectId(), request.objectId())
                || !earlier.request().params().equals(request.params())) {
            return Optional.of(FakeReply.error(400, "idempotency_error", null));
        }
        return Optional.of(
                earlier.reply() == null
                        ? FakeReply.invalid(409, "idempotency_key_in_use")
                        : earlier.reply().withHeader("Idempotent-Replayed", "true"));
    }

    private synchronized FakeReply store(FakeRequest request, FakeReply reply) {
        boolean failedValidation = reply.status() == 400 || reply.status() == 404;
        uses.computeIfPresent(
                request.idempotencyKey(), (key, use) -> failedValidation ? null : new Use(request, use.at(), reply));
        return reply;
    }
}
