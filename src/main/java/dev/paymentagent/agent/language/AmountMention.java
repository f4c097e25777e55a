package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.Amount;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of a text that look like one amount.
 *
 * @param end the index of the first token after them
 * @param amount null if they have no value, or could have several
 */
record AmountMention(int start, int end, @Nullable Amount amount, boolean hasCurrency) {

    AmountMention withoutValue() {
        return new AmountMention(start, end, null, hasCurrency);
    }
}
