package dev.paymentagent.ledger;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import java.util.Optional;

/** What came of the one attempt to send a payment to the provider. */
public sealed interface Attempt {

    /** What started the attempt. */
    enum Trigger {
        /** The caller is still waiting for its first reply, so a failure frees its key for a retry. */
        REQUEST,
        RESUME,
        APPROVAL,
        SCHEDULE
    }

    /** The settlement that this attempt proves. It is empty if the outcome is not known yet. */
    Optional<Settlement> settlement();

    /** Whether an outage kept this attempt from moving any money, so that it may safely be made again. */
    default boolean metOutage() {
        return !(this instanceof Made made) || made.answer().kind() == ProviderAnswer.Kind.UNAVAILABLE;
    }

    /** The circuit breaker did not let the attempt through. */
    record Refused() implements Attempt {

        @Override
        public Optional<Settlement> settlement() {
            return Optional.of(UnpaidCause.CIRCUIT_OPEN.settlement());
        }
    }

    /** @param leftOpen whether the provider may hold a charge that is unpaid but not cancelled yet */
    record Made(ProviderAnswer answer, boolean leftOpen) implements Attempt {

        /** Nothing was sent before this attempt, so a call that did nothing proves that the payment is unpaid. */
        @Override
        public Optional<Settlement> settlement() {
            return switch (answer.kind()) {
                case REJECTED ->
                    Optional.of(new Settlement(PaymentStatus.DECLINED, answer.providerId(), answer.code()));
                case UNAVAILABLE ->
                    Optional.of(new Settlement(PaymentStatus.FAILED, answer.providerId(), answer.code()));
                default -> Settlement.provenBy(answer, null);
            };
        }

        /** Why the attempt counts against the circuit, if it does. A decline and a rate limit do not. */
        public Optional<String> fault() {
            if (answer.healthy() || ProviderAnswer.RATE_LIMITED.equals(answer.code())) {
                return Optional.empty();
            }
            // This becomes a metric's label, so it is one of a few words and never the provider's own code.
            return Optional.of("timeout".equals(answer.code()) ? "timeout" : EnumNames.of(answer.kind()));
        }
    }
}
