package dev.paymentagent.decision;

import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a conversation has established. A field is null until it is known, and the payee is also null for the merchant.
 *
 * @param payee an id from the directory
 * @param amounts what the amount may be, while it is not known
 * @param turn 1 for the request, and one more for each answer
 * @param sources where the amount, the payee and the payment's id came from
 */
public record Draft(
        @Nullable PaymentKind kind,
        @Nullable BigDecimal amount,
        @Nullable Currency currency,
        @Nullable String payee,
        @Nullable String paymentId,
        List<Candidate> amounts,
        int turn,
        List<FieldSource> sources) {

    public record FieldSource(Question.Field field, int turn, String words) {}

    Optional<FieldSource> sourceOf(Question.Field field) {
        return sources.stream().filter(source -> source.field() == field).findFirst();
    }
}
