package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.payment.Payee;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run leaves for its caller to answer. A preview that is certain has nothing missing, and one choice.
 *
 * @param choices the likeliest first
 * @param payee the draft's payee as it was then, so that a later turn can tell whether it has changed
 * @param times when the conversation's words say to pay. Null if they name no day
 */
public record Question(
        List<Field> missing,
        Draft draft,
        List<Choice> choices,
        @Nullable Payee payee,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Instant> times) {

    public static final Duration ANSWER_WITHIN = Duration.ofHours(1);

    public static final int MAX_CHOICES = OrderReader.MAX_CHOICES;

    public Question(List<Field> missing, Draft draft, List<Choice> choices, @Nullable Payee payee) {
        this(missing, draft, choices, payee, null);
    }

    public enum Field {
        KIND,
        AMOUNT,
        CURRENCY,
        PAYEE,
        PAYMENT_ID,
        /** Several customers share the address. */
        CUSTOMER,
        /** Something in the text may rule the order out, so the caller must choose it or state it whole. */
        CONFIRMATION
    }
}
