package dev.paymentagent.language;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to separate a number's decimals and its thousands. */
public record NumberStyle(char decimal, char grouping) {

    static final String SEPARATORS = ".,'٫٬";

    static final List<NumberStyle> ALL = Stream.of(".,", ",.", ". ", ", ", ".'", ",'", "٫٬")
            .map(pair -> new NumberStyle(pair.charAt(0), pair.charAt(1)))
            .toList();

    /** Every value that the digits may have, by the decimal sign that gives it. "1,234" has two. */
    public static Map<Character, BigDecimal> readings(String digits) {
        Map<Character, BigDecimal> readings = new TreeMap<>();
        ALL.forEach(style ->
                Optional.ofNullable(style.read(digits)).ifPresent(value -> readings.put(style.decimal, value)));
        return readings;
    }

    /** The value, or null if the number is not written in this style. */
    @Nullable
    BigDecimal read(String digits) {
        int point = digits.indexOf(decimal);
        String whole = point < 0 ? digits : digits.substring(0, point);
        String fraction = point < 0 ? "" : digits.substring(point + 1);
        if (!isDigits(fraction) || !isWellGrouped(whole)) {
            return null;
        }
        return new BigDecimal("0" + whole.replace(String.valueOf(grouping), "") + "." + fraction);
    }

    /** Groups have three digits. In India, all but the last have two. */
    private boolean isWellGrouped(String whole) {
        String[] groups = whole.replace(grouping, '_').split("_", -1);
        if (!Stream.of(groups).allMatch(NumberStyle::isDigits) || (whole.length() > 1 && whole.startsWith("0"))) {
            return false;
        }
        int last = groups.length - 1;
        int size = last > 1 && grouping == ',' ? groups[1].length() : 3;
        return last == 0
                || ((size == 2 || size == 3)
                        && !groups[0].isEmpty()
                        && groups[0].length() <= size
                        && groups[last].length() == 3
                        && IntStream.range(1, last).allMatch(i -> groups[i].length() == size));
    }

    private static boolean isDigits(String text) {
        return text.chars().allMatch(c -> c >= '0' && c <= '9');
    }
}
