package dev.paymentagent.agent.amounts;

import java.util.List;

/**
 * A part of a text that looks like one amount.
 *
 * @param readings every amount that it could mean, the likeliest first. None has a currency if the number stands alone
 * @param negative whether it has a minus sign. The readings never do
 */
public record AmountSpan(int start, int end, List<Amount> readings, boolean negative) {

    public boolean hasCurrency() {
        return readings.get(0).currency() != null;
    }

    public String in(String text) {
        return text.substring(start, end);
    }
}
