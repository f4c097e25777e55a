package dev.paymentagent.language;

import static java.util.stream.Collectors.joining;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A question such as "How much did we pay Acme this month?".
 *
 * @param period the words that name a period, or empty for all time
 * @param rest what is left of the text. It should be a payee's name, or nothing
 */
public record TotalsQuestion(String period, String rest) {

    /** UTC days. The first is included, and the last is not. */
    public record Days(LocalDate from, LocalDate until) {}

    private static final String MONTHS =
            Stream.of(Month.values()).map(Month::name).collect(joining("|"));
    private static final Pattern OPENING = Pattern.compile("""
            (?ix) (?:(?:please|tell\\ me|show\\ me|can\\ you|could\\ you)\\ )*
            (?: how\\ much (?:\\ money|\\ in\\ total)? | what(?:'s|\\ is|\\ was)?\\ (?:the|my|our)\\ total (?:\\ amount|\\ that)* | (?:the\\ )?total)
            (?:\\ (?:did|have|has|had|was|been|i|we|i've|we've|already|ever))* \\ (?:pay|paid|spend|spent|send|sent) \\b""");
    private static final Pattern PERIOD = Pattern.compile(
            "(?i)\\b(?:today|yesterday|(?:last|past) \\d{1,3} days|(?:this|last) (?:week|month|quarter|year)|(?<=\\bin )(?:(?:"
                    + MONTHS + ")(?: 20\\d\\d)?|20\\d\\d))\\b");
    private static final Pattern LINKS = Pattern.compile(
            "(?i)^(?:[\\s,]|(?:out|to|on|at|with|in total|in all|so far)\\b)+|(?:[\\s?.!,]|\\b(?:in|over|during|for|the|so far|in total|in all|altogether|overall))+$");

    /** Empty if the text does not ask for a total. */
    public static Optional<TotalsQuestion> in(String text) {
        Matcher opening = OPENING.matcher(text.replace('’', '\''));
        if (text.length() > 200 || !opening.lookingAt()) {
            return Optional.empty();
        }
        String rest = text.substring(opening.end());
        Matcher period = PERIOD.matcher(rest);
        String words = period.find() ? period.group().toLowerCase(Locale.ROOT) : "";
        return Optional.of(
                new TotalsQuestion(words, LINKS.matcher(period.replaceFirst("")).replaceAll("")));
    }

    /** The days that a period's words mean. A month with no year is the latest that has begun. Weeks start on Monday. */
    public static Days daysOf(String period, LocalDate today) {
        String[] words = period.split(" ", -1);
        if (words.length == 3) {
            return new Days(today.minusDays(Long.parseLong(words[1]) - 1), today.plusDays(1));
        }
        long back = words[0].equals("last") ? 1 : 0;
        return switch (words[words.length - 1]) {
            case "today" -> new Days(today, today.plusDays(1));
            case "yesterday" -> new Days(today.minusDays(1), today);
            case "week" -> {
                LocalDate monday = today.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY))
                        .minusWeeks(back);
                yield new Days(monday, monday.plusWeeks(1));
            }
            case "month" -> months(today.withDayOfMonth(1).minusMonths(back), 1);
            case "quarter" -> months(today.with(IsoFields.DAY_OF_QUARTER, 1).minusMonths(3 * back), 3);
            case "year" -> months(today.withDayOfYear(1).minusYears(back), 12);
            default -> named(words, today);
        };
    }

    private static Days named(String[] words, LocalDate today) {
        if (Character.isDigit(words[0].charAt(0))) {
            return months(LocalDate.of(Integer.parseInt(words[0]), 1, 1), 12);
        }
        LocalDate first = LocalDate.of(
                words.length > 1 ? Integer.parseInt(words[1]) : today.getYear(),
                Month.valueOf(words[0].toUpperCase(Locale.ROOT)),
                1);
        return months(words.length == 1 && first.isAfter(today) ? first.minusYears(1) : first, 1);
    }

    private static Days months(LocalDate first, int count) {
        return new Days(first, first.plusMonths(count));
    }
}
