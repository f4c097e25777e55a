package dev.paymentagent.agent.amounts;

import dev.paymentagent.agent.amounts.PhraseTable.Match;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds every number in a text that could be an amount, with every reading of it. It reads [currency] number [scale]
 * [currency] [cents], where the parts in brackets are optional.
 */
public final class AmountScanner {

    private static final int LONGEST_NUMBER = 24;

    private static final Pattern NUMBER = Pattern.compile("""
            (?<![\\d.,]) \\d{1,3} (?:\\x20\\d{3}(?!\\d)){1,4} (?:[.,]\\d\\d?(?!\\d))?     # 12 500,00
            | \\d++ (?:[%s]\\d++){0,8}
            | (?<![\\p{L}\\d.]) \\.\\d\\d? (?!\\d)                                       # .75
            """.formatted(NumberStyle.SEPARATORS), Pattern.COMMENTS);

    /** The decimals of "1.837, 32 €", which has a stray space. */
    private static final Pattern DETACHED_DECIMALS = Pattern.compile("[.,] \\d\\d(?![.,]?\\d)");

    /** What may stand between a number and its currency, as in "50,- Kč" and "4 millions de $". */
    private static final Pattern BEFORE_CURRENCY = Pattern.compile("(?:[.,/]--?)? {0,2}");

    private static final Pattern AFTER_SCALE = Pattern.compile("\\.? ?(?:(?:de|di|of) |d')?");
    private static final Pattern SPACE = Pattern.compile(" ?");
    private static final Pattern CENTS =
            Pattern.compile(" ?(?:\\p{L}{1,3} )?(\\d\\d?)(?![.,/:-]?\\d| ?%)( ?(?:[cs]ent\\p{L}*|ct|pence|p)\\b)?");
    private static final Pattern ONLY_CENTS =
            Pattern.compile(" ?(?:(pence|p|gbx)|[cs]ent(?:s|avos?|imes?|imos?|esimi)?|ct|¢)(?!\\p{L})");
    private static final Pattern IN_CODE_BEFORE = Pattern.compile("(?:[_#]|[\\p{L}\\d][-/]|\\d[:.,])$");
    private static final Pattern IN_CODE_AFTER = Pattern.compile("[-/:_][\\p{L}\\d]| ?%");
    private static final Pattern MINUS_BEFORE = Pattern.compile("(?<![\\p{L}\\d-])-$");
    private static final Currency GBP = Currency.getInstance("GBP");

    private final String text;
    private final String folded;
    private final CurrencyMarks marks;
    private final boolean prose;
    private final List<AmountSpan> found = new ArrayList<>();

    /** The end of what earlier amounts have taken. */
    private int taken;

    private AmountScanner(String text, Currency defaultCurrency, boolean prose) {
        this.prose = prose;
        this.text = text;
        this.folded = Folding.of(text);
        this.marks = new CurrencyMarks(text, folded, defaultCurrency);
    }

    /** The amounts in digits, in the order of the text. */
    public static List<AmountSpan> inDigits(String text, Currency defaultCurrency) {
        return new AmountScanner(text, defaultCurrency, true).scan();
    }

    /** The amounts in a line of a table. The letter or the number in the next column is not read as a scale or as cents. */
    public static List<AmountSpan> inTable(String line, Currency defaultCurrency) {
        return new AmountScanner(line, defaultCurrency, false).scan();
    }

    /** The amounts in words that have a currency, such as "fünfzig Euro". */
    public static List<AmountSpan> inWords(String text, Currency defaultCurrency) {
        return new SpelledAmounts(new CurrencyMarks(text, Folding.of(text), defaultCurrency)).find();
    }

    /** The currencies that the text means if it is nothing but a currency's sign, code or name. */
    public static List<Currency> currenciesNamedBy(String text, Currency defaultCurrency) {
        CurrencyMarks marks = new CurrencyMarks(text, Folding.of(text), defaultCurrency);
        Match<Currency> mark = marks.at(0);
        return mark != null && mark.end() == text.length() ? marks.resolve(mark, null) : List.of();
    }

    private List<AmountSpan> scan() {
        Matcher number = NUMBER.matcher(folded);
        for (int from = 0; number.find(from); from = Math.max(number.end(), taken)) {
            if (number.end() - number.start() <= LONGEST_NUMBER) {
                read(number.start(), number.end());
            }
        }
        return found;
    }

    private void read(int start, int digitsEnd) {
        boolean minusInside = start > 0 && folded.charAt(start - 1) == '-';
        Match<Currency> prefix = marks.before(taken, minusInside ? start - 1 : start);
        int end = withDetachedDecimals(start, digitsEnd);
        Match<Currency> suffix = suffixAt(skip(BEFORE_CURRENCY, end), prefix != null);
        Match<Integer> scale = suffix == null || !marks.isPlain(suffix) ? scaleAt(end) : null;
        if (scale != null && suffix != null && suffix.end() > scale.end() && marks.at(scale.end()) == null) {
            // In "500 Kč", the K is not a thousand.
            scale = null;
        }
        if (scale != null) {
            Match<Currency> later = suffixAt(skip(AFTER_SCALE, scale.end()), prefix != null);
            suffix = later != null || prefix != null ? later : suffix;
            scale = suffix != null && suffix.start() < scale.end() && suffix.end() == scale.end() ? null : scale;
        } else if (suffix != null) {
            scale = scaleAt(suffix.end());
        }
        List<Currency> currencies = marks.resolve(prefix, suffix);
        Matcher onlyCents = at(ONLY_CENTS, end);
        boolean inCents =
                prose && prefix == null && onlyCents.lookingAt() && (suffix == null || suffix.end() <= onlyCents.end());
        if (prefix == null && isInCode(start, end, suffix != null || scale != null || inCents)) {
            return;
        }
        int first = prefix == null ? start : prefix.start();
        int last = Math.max(end, Math.max(suffix == null ? 0 : suffix.end(), scale == null ? 0 : scale.end()));
        List<BigDecimal> values = valuesOf(start, digitsEnd, end, prefix != null);
        Set<Amount> readings = new LinkedHashSet<>();
        if (inCents || (suffix != null && text.startsWith("GBp", suffix.start()))) {
            Currency currency = !inCents || onlyCents.group(1) != null ? GBP : marks.defaultCurrency();
            values.forEach(value -> readings.add(new Amount(value.movePointLeft(2), currency)));
            last = inCents ? onlyCents.end() : last;
        } else if (prose && suffix != null && scale == null) {
            last = addWithCents(values, currencies, last, readings);
        }
        if (!inCents || suffix != null) {
            addScaled(values, scale, currencies, readings);
        }
        add(first, last, readings, (minusInside && prefix != null) || endsWith(MINUS_BEFORE, first));
    }

    private void add(int start, int end, Set<Amount> readings, boolean negative) {
        List<Amount> payable = readings.stream()
                // Nobody writes three decimals for a currency that has none.
                .filter(reading -> reading.currency() == null
                        || reading.currency().getDefaultFractionDigits() > 0
                        || reading.value().scale() < 3)
                .map(reading -> new Amount(reading.value().stripTrailingZeros(), reading.currency()))
                .filter(reading -> reading.currency() == null
                        || reading.value().scale() <= reading.currency().getDefaultFractionDigits())
                .distinct()
                .toList();
        if (!payable.isEmpty()) {
            found.add(new AmountSpan(start, end, payable, negative));
            taken = end;
        }
    }

    /** Every value that the digits have in some country's style. Thousands are likelier than three decimals. */
    private List<BigDecimal> valuesOf(int start, int digitsEnd, int end, boolean prefixed) {
        String digits = folded.substring(start, digitsEnd);
        List<String> spellings = new ArrayList<>();
        spellings.add(digits + folded.substring(digitsEnd, end).replace(" ", ""));
        if (end > digitsEnd) {
            spellings.add(folded.substring(end - 2, end));
        } else if (digits.contains(" ")) {
            // "Invoice 12 500 EUR" and "$50 100" may each hold two numbers.
            spellings.add(
                    prefixed ? digits.substring(0, digits.indexOf(' ')) : digits.substring(digits.indexOf(' ') + 1));
        }
        return spellings.stream()
                .flatMap(spelling -> Vocabulary.ALL.numberStyles.stream()
                        .map(style -> style.read(spelling))
                        .filter(Objects::nonNull)
                        .sorted(Comparator.reverseOrder()))
                .distinct()
                .toList();
    }

    private void addScaled(
            List<BigDecimal> values, @Nullable Match<Integer> scale, List<Currency> currencies, Set<Amount> readings) {
        List<Integer> powers = new ArrayList<>(scale == null ? Set.of() : scale.meanings());
        // A short word such as "L" or "mil" may mean something else.
        if (scale == null || scale.end() - scale.start() <= 3) {
            boolean likelier = scale != null && !currencies.isEmpty();
            powers.add(likelier ? powers.size() : 0, 0);
        }
        for (int power : powers) {
            for (BigDecimal value : values) {
                if (currencies.isEmpty()) {
                    readings.add(new Amount(value.movePointRight(power), null));
                }
                currencies.forEach(currency -> readings.add(new Amount(value.movePointRight(power), currency)));
            }
        }
    }

    /** Adds the reading of "15 euros con 50" as 15.50, and returns where the amount ends. */
    private int addWithCents(List<BigDecimal> values, List<Currency> currencies, int end, Set<Amount> readings) {
        Matcher cents = at(CENTS, end);
        if (!cents.lookingAt() || values.isEmpty() || values.get(0).scale() > 0) {
            return end;
        }
        boolean named = cents.group(2) != null;
        if (!named
                && (cents.group(1).length() < 2
                        || Folding.isSpacedLetter(folded, cents.end())
                        || marks.at(skip(SPACE, cents.end())) != null)) {
            return end;
        }
        BigDecimal value = values.get(0).add(new BigDecimal(cents.group(1)).movePointLeft(2));
        currencies.forEach(currency -> readings.add(new Amount(value, currency)));
        return cents.end();
    }

    private int withDetachedDecimals(int start, int end) {
        Matcher decimals = at(DETACHED_DECIMALS, end);
        boolean joins = decimals.lookingAt()
                && marks.at(skip(SPACE, decimals.end())) != null
                && folded.substring(start, end).indexOf(folded.charAt(end)) < 0
                && marks.before(taken, start) == null;
        return joins ? decimals.end() : end;
    }

    /** The mark after a number, unless it belongs to the next one, as in "Studio 54 $20" and "€ 10 € 8". */
    private @Nullable Match<Currency> suffixAt(int index, boolean prefixed) {
        Match<Currency> mark = marks.at(index);
        if (mark == null || !marks.isSymbol(mark)) {
            return mark;
        }
        Matcher next = at(NUMBER, skip(SPACE, mark.end()));
        if (!next.lookingAt() || marks.at(skip(BEFORE_CURRENCY, next.end())) != null) {
            return prefixed && next.lookingAt() ? null : mark;
        }
        boolean touchesOurs = Character.isDigit(folded.charAt(index - 1));
        boolean centsFollow = prose && next.group().length() == 2 && next.start() > mark.end();
        return !prefixed && (touchesOurs || centsFollow) ? mark : null;
    }

    /** A scale word. One letter may be joined to a currency's code, as in "30 MUSD". */
    private @Nullable Match<Integer> scaleAt(int index) {
        if (!prose) {
            return null;
        }
        int start = skip(SPACE, index);
        Match<Integer> scale = Vocabulary.ALL.scales.startingAt(folded, start);
        Match<Currency> code = scale == null && Folding.isSpacedLetter(folded, start) ? marks.at(start + 1) : null;
        if (code != null && marks.isPlain(code) && "km".indexOf(folded.charAt(start)) >= 0) {
            return new Match<>(start, start + 1, Set.of(folded.charAt(start) == 'k' ? 3 : 6));
        }
        boolean shortWord = scale != null
                && start > index
                && text.substring(start, scale.end()).matches("(?![km]$|bn$|mn$)[a-z]{1,2}");
        return shortWord ? null : scale;
    }

    /** Whether the digits are a part of an id, a date or a percentage. */
    private boolean isInCode(int start, int end, boolean hasUnit) {
        boolean range =
                hasUnit && start > 1 && folded.charAt(start - 1) == '-' && Character.isDigit(folded.charAt(start - 2));
        return Folding.isSpacedLetter(folded, start - 1)
                || (endsWith(IN_CODE_BEFORE, start) && !range)
                || (!hasUnit
                        && (Folding.isSpacedLetter(folded, end)
                                || at(IN_CODE_AFTER, end).lookingAt()));
    }

    private boolean endsWith(Pattern ending, int index) {
        return ending.matcher(folded.substring(Math.max(0, index - 2), index)).find();
    }

    private Matcher at(Pattern pattern, int index) {
        return pattern.matcher(folded).region(index, folded.length()).useTransparentBounds(true);
    }

    private int skip(Pattern optional, int index) {
        Matcher matcher = at(optional, index);
        return matcher.lookingAt() ? matcher.end() : index;
    }
}
