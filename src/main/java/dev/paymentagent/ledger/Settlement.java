package dev.paymentagent.ledger;

import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The final status to give a payment.
 *
 * @param code the decline code, or why the payment failed or was cancelled
 * @param at when the money moved, if that was before now
 */
public record Settlement(
        PaymentStatus status,
        @Nullable String providerId,
        @Nullable String code,
        @Nullable Instant at) {

    public Settlement(PaymentStatus status, @Nullable String providerId, @Nullable String code) {
        this(status, providerId, code, null);
    }

    Settlement dated(Instant moved) {
        return new Settlement(status, providerId, code, moved);
    }

    public static Settlement paid(@Nullable String providerId) {
        return new Settlement(PaymentStatus.SUCCEEDED, providerId, null);
    }

    /** The settlement that the provider's answer proves, whatever was sent before. Most answers prove none. */
    public static Optional<Settlement> provenBy(ProviderAnswer answer, @Nullable String earlierDeclineCode) {
        String code = answer.code() != null ? answer.code() : earlierDeclineCode;
        return switch (answer.kind()) {
            case PAID -> Optional.of(paid(answer.providerId()));
            case CLOSED ->
                Optional.of(new Settlement(
                        code != null ? PaymentStatus.DECLINED : PaymentStatus.FAILED, answer.providerId(), code));
            default -> Optional.empty();
        };
    }
}
