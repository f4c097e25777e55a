package dev.paymentagent.batch;

import dev.paymentagent.language.NumberStyle;
import dev.paymentagent.payment.InvalidInputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the amounts of one column. Its unambiguous cells show which sign is the decimal one, so that "1.234" need not be guessed. */
final class AmountColumn {
    private static final Pattern CELL = Pattern.compile(
            "([^\\d.,()\\-−]{0,5}?) ?(\\d(?:[\\d.,' ]{0,24}\\d)?)(?:[.,][-–]+)? ?([^\\d.,()\\-−]{0,5})");

    /** @param mark the currency's sign or code, or empty if the cell has none */
    record Amount(BigDecimal value, String mark) {}

    private final Set<Character> decimalSigns;

    AmountColumn(List<String> cells) {
        decimalSigns = cells.stream()
                .map(AmountColumn::matcher)
                .filter(Matcher::matches)
                .map(cell -> NumberStyle.readings(cell.group(2)).keySet())
                .filter(signs -> signs.size() == 1)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
    }

    Amount read(String text) {
        Matcher cell = matcher(text);
        Map<Character, BigDecimal> readings =
                cell.matches() && (cell.group(1).isEmpty() || cell.group(3).isEmpty())
                        ? NumberStyle.readings(cell.group(2))
                        : Map.of();
        if (readings.isEmpty()) {
            throw new InvalidInputException("amount must be a number above zero, such as 1234.50 or 1.234,50");
        }
        boolean ambiguous = readings.values().stream()
                        .map(BigDecimal::stripTrailingZeros)
                        .distinct()
                        .count()
                > 1;
        BigDecimal value = !ambiguous
                ? readings.values().iterator().next()
                : decimalSigns.size() == 1
                        ? readings.get(decimalSigns.iterator().next())
                        : null;
        // Three decimals are more likely a thousands separator that was typed by hand.
        if (value == null || (ambiguous && value.scale() > 0)) {
            throw new InvalidInputException(
                    "amount could have a decimal sign or a thousands separator. Write it with two decimals");
        }
        return new Amount(value, (cell.group(1) + cell.group(3)).strip());
    }

    private static Matcher matcher(String cell) {
        return CELL.matcher(cell.replaceAll("\\h+", " ").replace('’', '\''));
    }
}
