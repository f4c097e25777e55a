package dev.paymentagent.agent.language;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a number with decimal and grouping separators, if it can mean only one thing. */
final class DecimalParser {

    private static final int LONGEST = 40;
    private static final Pattern ONE_SEPARATOR_THEN_THREE = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern DECIMAL_POINT = Pattern.compile(
            "(?:0|[1-9]\\d*|[1-9]\\d{0,2}(?:[,']\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3})(?:\\.\\d+)?|\\.\\d\\d?");
    private static final Pattern DECIMAL_COMMA =
            Pattern.compile("(?:0|[1-9]\\d*|[1-9]\\d{0,2}(?:[.']\\d{3})+)(?:,\\d\\d?)?");

    private DecimalParser() {}

    /**
     * The value, or null if it is malformed or ambiguous.
     *
     * @param english whether the writer can be taken to group thousands with commas
     */
    static @Nullable BigDecimal read(String digits, Currency currency, boolean english) {
        if (digits.length() > LONGEST) {
            return null;
        }
        if (ONE_SEPARATOR_THEN_THREE.matcher(digits).matches()) {
            // Readable only where English usage and the currency's decimals agree: "$1,600" and "1.600 KWD".
            boolean threeDecimals = currency.getDefaultFractionDigits() == 3;
            if (!english || threeDecimals != digits.contains(".")) {
                return null;
            }
        }
        if (DECIMAL_POINT.matcher(digits).matches()) {
            return new BigDecimal(digits.replace(",", "").replace("'", ""));
        }
        if (DECIMAL_COMMA.matcher(digits).matches()) {
            return new BigDecimal(digits.replace(".", "").replace("'", "").replace(',', '.'));
        }
        return null;
    }
}
