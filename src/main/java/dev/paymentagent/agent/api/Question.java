package dev.paymentagent.agent.api;

import java.time.Duration;
import java.util.List;

/**
 * What a run leaves for its caller to answer. A preview that is certain has nothing missing, and one choice.
 *
 * @param choices the likeliest first
 */
public record Question(List<Field> missing, Draft draft, List<Choice> choices) {

    public static final Duration ANSWER_WITHIN = Duration.ofHours(1);

    public static final int MAX_CHOICES = 8;

    public enum Field {
        KIND,
        AMOUNT,
        CURRENCY,
        PAYEE,
        PAYMENT_ID,
        /** Something in the text may rule the order out, so the caller must choose it or state it whole. */
        CONFIRMATION
    }
}
