package dev.paymentagent.language;

import java.util.List;

/**
 * A part of a text that looks like one amount.
 *
 * @param readings every amount that it could mean, the likeliest first. None has a currency if the number stands alone
 * @param mark its currency's sign, code or name, as it is written. Empty if it has none, or has two
 */
public record AmountSpan(int start, int end, List<Amount> readings, String mark, Form form) {

    public enum Form {
        /** It has one reading, and is written as English texts write it. */
        PLAIN,
        /** It has one reading, which rests on another language's words. */
        FOREIGN,
        /** It may be misread, as "$1.234" and "$5O" may. */
        UNCLEAR,
        /** It has a minus sign. The readings never do. */
        NEGATIVE
    }

    public boolean hasCurrency() {
        return readings.get(0).currency() != null;
    }

    boolean hasOneReading() {
        return form == Form.PLAIN || form == Form.FOREIGN;
    }

    public String in(String text) {
        return text.substring(start, end);
    }
}
