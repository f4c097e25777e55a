package dev.paymentagent.language;

import dev.paymentagent.language.AmountSpan.Form;
import dev.paymentagent.language.PhraseTable.Match;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds every number in a text that could be an amount, with every reading of it. It reads [currency] number [scale]
 * [currency] [cents], where the parts in brackets are optional. Instructions, answers and documents all use it.
 */
public final class AmountScanner {
    private static final int LONGEST_NUMBER = 24;
    private static final Pattern NUMBER = Pattern.compile("""
            (?<![\\d.,]) \\d{1,3} (?:\\x20\\d{3}(?!\\d)){1,4} (?:[.,]\\d\\d?(?!\\d))?     # 12 500,00
            | \\d++ (?:[%s]\\d++){0,8}
            | (?<![\\p{L}\\d.]) \\.\\d\\d? (?!\\d)                                       # .75
            """.formatted(NumberStyle.SEPARATORS), Pattern.COMMENTS);

    /** Thousands in some countries, and decimals in others. */
    private static final Pattern THREE_DIGITS = Pattern.compile("[1-9]\\d{0,2}([.,])\\d{3}");

    /** The decimals of "1.837, 32 €", which has a stray space. */
    private static final Pattern DETACHED_DECIMALS = Pattern.compile("[.,] \\d\\d(?![.,]?\\d)");

    /** What may stand between a number and its currency, as in "50,- Kč" and "4 millions de $". */
    private static final Pattern BEFORE_CURRENCY = Pattern.compile("(?:[.,/]--?)? {0,2}");

    private static final Pattern AFTER_SCALE = Pattern.compile("\\.? ?(?:(?:de|di|of) |d')?");
    private static final Pattern ENGLISH_SCALE = Pattern.compile("k|m|mn|bn|grand|thousand|[mb]illion");
    private static final Pattern SPACE = Pattern.compile(" ?");
    private static final Pattern CENTS =
            Pattern.compile(" ?(?:\\p{L}{1,3} )?(\\d\\d?)(?![.,/:-]?\\d| ?%)( ?(?:[cs]ent\\p{L}*|ct|pence|p)\\b)?");
    private static final Pattern ONLY_CENTS =
            Pattern.compile(" ?(?:(pence|p|gbx)|(cents?|¢)|[cs]ent(?:avos?|imes?|imos?|esimi)|ct)(?!\\p{L})");
    private static final Pattern IN_CODE_BEFORE = Pattern.compile("(?:[_#]|[\\p{L}\\d][-/]|\\d[:.,])$");
    private static final Pattern IN_CODE_AFTER = Pattern.compile("[-/:_][\\p{L}\\d]| ?%");
    private static final Pattern RUNS_ON = Pattern.compile("[\\p{IsLatin}\\p{N}]|[-/:_.,] ?\\d++(?! ?\\p{L})");
    private static final Pattern AFTER_NOUN =
            Pattern.compile("[\\p{L}#.](?<!pay|send|transfer|refund|charge|\\bof) ?$");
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
        this.marks = new CurrencyMarks(text, defaultCurrency);
        this.folded = marks.folded();
    }

    /** The amounts in digits and in words, in the order of the text. */
    public static List<AmountSpan> inProse(String text, Currency defaultCurrency) {
        AmountScanner scanner = new AmountScanner(text, defaultCurrency, true);
        List<AmountSpan> digits = scanner.scan();
        return Stream.concat(digits.stream(), new SpelledAmounts(scanner.marks).outside(digits).stream())
                .sorted(Comparator.comparingInt(AmountSpan::start))
                .toList();
    }

    /** The amounts in a line of a table. The letter or the number in the next column is not read as a scale or as cents. */
    public static List<AmountSpan> inTable(String line, Currency defaultCurrency) {
        return new AmountScanner(line, defaultCurrency, false).scan();
    }

    /** What "cents" are a part of. If the default currency has none, the likeliest two are returned. */
    static List<Currency> currenciesOfCents(Currency defaultCurrency) {
        return CurrencyMarks.sharing("dollars").contains(defaultCurrency)
                        || defaultCurrency.getCurrencyCode().matches("EUR|ZAR")
                ? List.of(defaultCurrency)
                : List.of(Currency.getInstance("USD"), Currency.getInstance("EUR"));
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
        if (scale != null) {
            Match<Currency> later = suffixAt(skip(AFTER_SCALE, scale.end()), prefix != null);
            suffix = later != null || prefix != null ? later : suffix;
            // In "500 L" and "500 Kčs", the letters are a currency and no scale.
            scale = suffix != null && suffix.start() < scale.end() ? null : scale;
        } else if (suffix != null) {
            scale = scaleAt(suffix.end());
        }
        Matcher onlyCents = at(ONLY_CENTS, end);
        boolean inCents =
                prose && prefix == null && onlyCents.lookingAt() && (suffix == null || suffix.end() <= onlyCents.end());
        if (prefix == null && isInCode(start, end, suffix != null || scale != null || inCents)) {
            return;
        }
        List<Match<Currency>> own =
                Stream.of(prefix, suffix).filter(Objects::nonNull).toList();
        List<Currency> currencies = marks.resolve(prefix, suffix);
        List<BigDecimal> values = valuesOf(start, digitsEnd, end, prefix != null);
        boolean english = own.stream().allMatch(marks::isPlain) && (scale == null || isEnglish(scale));
        boolean twoWays = false;
        Matcher three = THREE_DIGITS.matcher(folded).region(start, end);
        if (three.matches()) {
            // English writes "$1,600" and "1.600 KWD". A sign after the number suggests another country's style.
            boolean thousandths = currencies.stream().anyMatch(currency -> currency.getDefaultFractionDigits() == 3);
            twoWays = !english
                    || thousandths != three.group(1).equals(".")
                    || (suffix != null && marks.wordsOf(suffix).equals("€"));
            values = twoWays ? values : List.of(values.get(thousandths ? 1 : 0));
        }
        int first = prefix == null ? start : prefix.start();
        int last = Math.max(end, Math.max(suffix == null ? 0 : suffix.end(), scale == null ? 0 : scale.end()));
        if (prose && suffix != null && folded.startsWith(" cents", last)) {
            values = values.stream().map(value -> value.movePointLeft(2)).toList();
            last += " cents".length();
        }
        List<Amount> readings = new ArrayList<>();
        if (inCents || (suffix != null && text.startsWith("GBp", suffix.start()))) {
            boolean pence = !inCents || onlyCents.group(1) != null;
            addAll(values, -2, pence ? List.of(GBP) : currenciesOfCents(marks.defaultCurrency()), readings);
            last = inCents ? onlyCents.end() : last;
            english &= inCents && (pence ? !onlyCents.group(1).equals("gbx") : onlyCents.group(2) != null);
        }
        Matcher cents = at(CENTS, last);
        if (prose && !own.isEmpty() && scale == null && isCents(cents, values, suffix != null)) {
            addAll(
                    List.of(values.get(0).add(new BigDecimal(cents.group(1)).movePointLeft(2))),
                    0,
                    currencies,
                    readings);
            last = cents.end();
            values = cents.group(2) != null ? List.of() : values;
        }
        if (!inCents || suffix != null) {
            for (int power : powersOf(scale, english, !currencies.isEmpty())) {
                addAll(values, power, currencies, readings);
            }
        }
        Form form = (minusInside && prefix != null) || endsWith(MINUS_BEFORE, first)
                ? Form.NEGATIVE
                : twoWays || (!own.isEmpty() && at(RUNS_ON, last).lookingAt())
                        ? Form.UNCLEAR
                        : english ? Form.PLAIN : Form.FOREIGN;
        add(first, last, readings, own.size() == 1 ? marks.written(own.get(0)) : "", form);
    }

    private boolean isEnglish(Match<Integer> scale) {
        return ENGLISH_SCALE
                .matcher(folded.substring(scale.start(), scale.end()))
                .matches();
    }

    private void add(int start, int end, List<Amount> readings, String mark, Form form) {
        List<Amount> payable = readings.stream()
                // Nobody writes three decimals for a currency that has none.
                .filter(reading -> reading.currency() == null
                        || reading.currency().getDefaultFractionDigits() > 0
                        || reading.value().scale() < 3)
                .map(Amount::normalized)
                .filter(reading -> reading.currency() == null
                        || reading.value().scale() <= reading.currency().getDefaultFractionDigits())
                .distinct()
                .toList();
        if (!payable.isEmpty()) {
            found.add(new AmountSpan(
                    start, end, payable, mark, payable.size() > 1 && form != Form.NEGATIVE ? Form.UNCLEAR : form));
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
        } else if (prefixed && text.substring(start, end).matches("\\d+ [1-9]\\d\\d")) {
            // "$50 100" may hold two numbers.
            spellings.add(digits.substring(0, digits.indexOf(' ')));
        } else if (!prefixed
                && text.substring(start, digitsEnd).contains(" ")
                && AFTER_NOUN
                        .matcher(folded.substring(Math.max(0, start - 12), start))
                        .find()) {
            // So may "room 12 500 EUR".
            spellings.add(digits.substring(digits.indexOf(' ') + 1));
        }
        return spellings.stream()
                .flatMap(spelling -> NumberStyle.ALL.stream()
                        .map(style -> style.read(spelling))
                        .filter(Objects::nonNull)
                        .sorted(Comparator.reverseOrder()))
                .distinct()
                .toList();
    }

    private static List<Integer> powersOf(@Nullable Match<Integer> scale, boolean english, boolean hasCurrency) {
        List<Integer> powers = new ArrayList<>(scale == null ? Set.of(0) : scale.meanings());
        // A short word such as "L" or "mil" may mean something else.
        if (scale != null && !english && scale.end() - scale.start() <= 3) {
            powers.add(hasCurrency ? powers.size() : 0, 0);
        }
        return english && scale != null && scale.end() - scale.start() <= 2 ? powers.subList(0, 1) : powers;
    }

    private static void addAll(List<BigDecimal> values, int power, List<Currency> currencies, List<Amount> readings) {
        for (BigDecimal value : values) {
            if (currencies.isEmpty()) {
                readings.add(new Amount(value.movePointRight(power), null));
            }
            currencies.forEach(currency -> readings.add(new Amount(value.movePointRight(power), currency)));
        }
    }

    /** The end of "$12 and 5 cents", or of "15 euros con 50". */
    private boolean isCents(Matcher cents, List<BigDecimal> values, boolean followsUnit) {
        return cents.lookingAt()
                && values.size() == 1
                && values.get(0).scale() <= 0
                && !cents.group().matches(" ?(?:or|to|for|at|on|of|ou|o|not) .*")
                && (cents.group(2) != null
                        || (followsUnit
                                && cents.group(1).length() == 2
                                && !Folding.isSpacedLetter(folded, cents.end())
                                && marks.at(skip(SPACE, cents.end())) == null));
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
                && text.substring(start, scale.end()).matches("(?!k$|bn$|mn$)[a-z]{1,2}");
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
