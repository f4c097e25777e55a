package dev.paymentagent.language;

import static java.util.stream.Collectors.joining;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the coming days that an English text may name. A date in figures alone, such as 3/4, is ambiguous and is not read. */
public final class DayReader {

    private static final int MOST_DAYS_AHEAD = 365;

    static final String MONTH =
            "(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    /** The first digits of an amount are no day. */
    private static final String DAY = "(?<![$€£.,])(?<day>\\d{1,2})(?![.,]\\d)(?:st|nd|rd|th)?";

    private static final String YEAR = "(?:,? (?<year>20\\d\\d))?";
    private static final Pattern ISO = words("(?<year>20\\d\\d)-(?<month>\\d\\d)-(?<day>\\d\\d)");
    private static final Pattern MONTH_FIRST = words(MONTH + "\\.? (?:the )?" + DAY + YEAR);
    private static final Pattern DAY_FIRST = words(DAY + " (?:of )?" + MONTH + YEAR);
    private static final Pattern DAY_ALONE = words("(?:on|by) the (\\d{1,2})(?:st|nd|rd|th)(?! of\\b)");
    private static final Pattern WEEKDAY = words(
            "(?<!last )(next )?((?:mon|tues|wednes|thurs|fri|satur|sun)day|(?<=on |by |next |this |^(?=\\w+$))(?:mon|tues?|wed|thur?s?|fri|sat|sun))( (?:of )?next week)?");
    private static final Pattern TOMORROW = words("tomm?orr?ow|tmrw");
    private static final Pattern AFTER = words("in (\\d{1,3}|a|one) (day|week)s?");

    /** Matches a phrase in any of these forms. */
    static final Pattern ANY_DAY =
            Pattern.compile(Stream.of(ISO, MONTH_FIRST, DAY_FIRST, DAY_ALONE, WEEKDAY, TOMORROW, AFTER)
                    .map(form -> form.pattern().replaceAll("\\(\\?<[a-z]+>", "(?:"))
                    .collect(joining("|")));

    private DayReader() {}

    /** The days from today to a year ahead, earliest first. "Next Friday" gives two, because people mean either. */
    public static List<LocalDate> comingDaysIn(String text, LocalDate today) {
        String plain = Names.key(text);
        return Stream.of(
                        Stream.of(ISO, MONTH_FIRST, DAY_FIRST)
                                .flatMap(form -> each(form, plain, date -> dated(date, today))),
                        each(
                                DAY_ALONE,
                                plain,
                                day -> comingDays(today)
                                        .filter(one -> one.getDayOfMonth() == Integer.parseInt(day.group(1)))
                                        .limit(1)),
                        each(WEEKDAY, plain, day -> weekday(day, today)),
                        each(TOMORROW, plain, day -> Stream.of(today.plusDays(1))),
                        each(AFTER, plain, delay -> Stream.of(after(delay, today))))
                .flatMap(Function.identity())
                .filter(day -> !day.isAfter(today.plusDays(MOST_DAYS_AHEAD)))
                .distinct()
                .sorted()
                .toList();
    }

    private static Stream<LocalDate> dated(Matcher date, LocalDate today) {
        String month = date.group("month");
        String year = date.group("year");
        int day = Integer.parseInt(date.group("day"));
        return comingDays(today)
                .filter(one -> one.getDayOfMonth() == day
                        && (month.matches("\\d+")
                                ? one.getMonthValue() == Integer.parseInt(month)
                                : one.getMonth().name().startsWith(month.toUpperCase(Locale.ROOT)))
                        && (year == null || one.getYear() == Integer.parseInt(year)))
                .limit(1);
    }

    private static Stream<LocalDate> weekday(Matcher words, LocalDate today) {
        DayOfWeek weekday = DayOfWeek.of(
                "mon tue wed thu fri sat sun".indexOf(words.group(2).substring(0, 3)) / 4 + 1);
        if (words.group(3) != null) {
            return Stream.of(today.plusWeeks(1).with(weekday));
        }
        return comingDays(today.plusDays(1))
                .filter(day -> day.getDayOfWeek() == weekday)
                .limit(words.group(1) == null ? 1 : 2);
    }

    private static LocalDate after(Matcher delay, LocalDate today) {
        long count = delay.group(1).matches("\\d+") ? Long.parseLong(delay.group(1)) : 1;
        return delay.group(2).equals("week") ? today.plusWeeks(count) : today.plusDays(count);
    }

    private static Stream<LocalDate> comingDays(LocalDate today) {
        return today.datesUntil(today.plusDays(MOST_DAYS_AHEAD + 1));
    }

    private static Stream<LocalDate> each(Pattern form, String text, Function<Matcher, Stream<LocalDate>> read) {
        List<LocalDate> days = new ArrayList<>();
        Matcher found = form.matcher(text);
        while (found.find()) {
            read.apply(found).forEach(days::add);
        }
        return days.stream();
    }

    private static Pattern words(String regex) {
        return Pattern.compile("\\b(?:" + regex + ")\\b", Pattern.CASE_INSENSITIVE);
    }
}
