package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.NumberWords.Spelled;
import dev.paymentagent.agent.language.Token.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the amounts of money in a text. What could be read in two ways is not read at all. */
public final class AmountFinder {

    private static final Currency USD = Currency.getInstance("USD");
    private static final Phrases ONE_UNIT = new Phrases("a dollar|buck|euro|pound|quid");
    private static final Pattern LEADING_GROUP = Pattern.compile("[1-9]\\d{0,2}");
    private static final Pattern FURTHER_GROUP = Pattern.compile("\\d{3}(?:[.,]\\d\\d?)?");
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    private final Tokens tokens;
    private final Currency defaultCurrency;
    private final Surroundings surroundings;
    private final boolean localSymbols;

    private AmountFinder(Tokens tokens, Currency defaultCurrency, boolean localSymbols) {
        this.localSymbols = localSymbols;
        this.tokens = tokens;
        this.defaultCurrency = defaultCurrency;
        this.surroundings = new Surroundings(tokens);
    }

    /** The unambiguous amounts, in order. {@code $} means the default currency if that is a dollar, else USD. */
    public static List<Amount> find(String text, Currency defaultCurrency) {
        return mentions(Tokenizer.split(text), defaultCurrency).stream()
                .map(Mention::amount)
                .filter(Objects::nonNull)
                .toList();
    }

    static List<Mention> mentions(Tokens tokens, Currency defaultCurrency) {
        List<Mention> plain = mentions(tokens, new AmountFinder(tokens, defaultCurrency, false));
        // Beside "$50", the "rm 12" of a text is a room. Alone, it is not 12 dollars.
        return plain.stream().anyMatch(Mention::marked)
                ? plain
                : mentions(tokens, new AmountFinder(tokens, defaultCurrency, true));
    }

    private static List<Mention> mentions(Tokens tokens, AmountFinder finder) {
        List<Mention> found = new ArrayList<>();
        int index = 0;
        while (index < tokens.size()) {
            Mention mention = finder.mentionAt(index);
            if (mention != null) {
                found.add(mention);
            }
            index = mention == null ? index + 1 : mention.end();
        }
        boolean anyMarked = found.stream().anyMatch(Mention::marked);
        found.removeIf(mention -> !mention.marked() && !BareNumbers.isAmount(tokens, mention, anyMarked));
        // Beside "$50", a bare 20 may be cents, a second amount or neither.
        found.replaceAll(m -> anyMarked && !m.marked() ? new Mention(m.start(), m.end(), null, false) : m);
        return found;
    }

    static boolean startsWithAmount(String text) {
        Mention first = new AmountFinder(Tokenizer.split(text), USD, false).mentionAt(0);
        return first != null && first.marked() && first.amount() != null;
    }

    private @Nullable Mention mentionAt(int start) {
        CurrencyMark prefix = orLocal(CurrencyMark.before(tokens, start), start);
        int at = prefix == null ? start : prefix.end();
        boolean negative = prefix != null && tokens.at(at).is("-");
        Numeral numeral = numeralAt(negative ? at + 1 : at, prefix != null);
        if (numeral == null) {
            return null;
        }
        CurrencyMark suffix = suffixAt(numeral.end(), prefix != null || BareNumbers.isLabelled(tokens, start));
        if (prefix == null && suffix == null) {
            suffix = orLocal(null, numeral.end());
        }
        // A capital P is the pula, and only a small one is pence.
        CurrencyFamily cents = prefix == null
                        && suffix == null
                        && !tokens.at(numeral.end()).text().equals("P")
                ? CurrencyNames.hundredth(tokens.at(numeral.end()).word())
                : null;
        int end = suffix != null ? suffix.end() : numeral.end() + (cents == null ? 0 : 1);
        CurrencyFamily family = cents != null ? cents : family(prefix, suffix);
        Currency currency = family == null ? defaultCurrency : family.resolve(defaultCurrency);
        BigDecimal value = currency == null || negative
                ? null
                : numeral.value(currency, surroundings.groupsWithCommas(prefix != null, currency));
        if (value == null || currency == null || (cents != null && !surroundings.allowsCentsAlone(start))) {
            return new Mention(start, end, null, family != null);
        }
        Spelled tail = family == null || cents != null ? null : centsTail(end, prefix == null);
        if (tail != null && value.scale() <= 0 && currency.getDefaultFractionDigits() == 2) {
            value = value.add(tail.value().movePointLeft(2));
            end = tail.end();
        }
        boolean clear = surroundings.isClearBefore(start, prefix != null) && surroundings.isClearAfter(end);
        Amount amount = new Amount(cents == null ? value : value.movePointLeft(2), family == null ? null : currency);
        return new Mention(start, end, clear ? amount : null, family != null);
    }

    private @Nullable CurrencyMark orLocal(@Nullable CurrencyMark mark, int index) {
        return mark == null && localSymbols ? CurrencyMark.local(tokens, index) : mark;
    }

    private static @Nullable CurrencyFamily family(@Nullable CurrencyMark prefix, @Nullable CurrencyMark suffix) {
        if (prefix == null) {
            return suffix == null ? null : suffix.family();
        }
        return suffix == null ? prefix.family() : prefix.family().narrowedBy(suffix.family());
    }

    /** The mark after a number, unless it belongs to the next one, as in "Studio 54 $20" or "invoice 7 USD 20". */
    private @Nullable CurrencyMark suffixAt(int index, boolean spokenFor) {
        CurrencyMark ofNext = CurrencyMark.before(tokens, index);
        if (ofNext != null
                && tokens.at(ofNext.end()).is(Kind.NUMBER)
                && !tokens.at(index).glued()) {
            if (spokenFor || tokens.at(ofNext.end() - 1).is(Kind.SIGN)) {
                return null;
            }
        }
        CurrencyMark suffix = CurrencyMark.after(tokens, index);
        CurrencyMark second = suffix == null ? null : CurrencyMark.after(tokens, suffix.end());
        return suffix == null || second == null || tokens.at(suffix.end()).is(Kind.SIGN)
                ? suffix
                : new CurrencyMark(suffix.family().narrowedBy(second.family()), second.end());
    }

    /** "... and five cents", or the "fifty" of "five dollars fifty". */
    private @Nullable Spelled centsTail(int index, boolean unitMayBeLeftOut) {
        boolean joined = tokens.at(index).is("and");
        Numeral numeral = numeralAt(joined ? index + 1 : index, false);
        BigDecimal cents = numeral == null ? null : numeral.value(USD, true);
        if (numeral == null || cents == null || cents.scale() > 0 || cents.compareTo(HUNDRED) >= 0) {
            return null;
        }
        if (CurrencyNames.hundredth(tokens.at(numeral.end()).word()) != null) {
            return new Spelled(cents, numeral.end() + 1);
        }
        boolean spoken =
                unitMayBeLeftOut && !joined && tokens.at(index - 1).text().length() > 3;
        return spoken && cents.precision() == 2 && BareNumbers.endsPhrase(tokens, numeral.end())
                ? new Spelled(cents, numeral.end())
                : null;
    }

    private @Nullable Numeral numeralAt(int index, boolean prefixed) {
        Token token = tokens.at(index);
        if (token.is(Kind.NUMBER)) {
            return digitsAt(index, prefixed);
        }
        if (token.is(Kind.CODE) && !Character.isLetter(token.word().codePointAt(0))) {
            // "5O", "1e5" and "50-60" try to be numbers.
            return new Numeral(token.word(), 0, index + 1);
        }
        if (!surroundings.isEnglish()) {
            // The "six" of the French "vingt six" is not 6.
            return null;
        }
        if (ONE_UNIT.at(tokens, index)) {
            return new Numeral("1", 0, index + 1);
        }
        Spelled words = NumberWords.read(tokens, index);
        return words == null ? null : new Numeral(words.value().toPlainString(), 0, words.end());
    }

    private Numeral digitsAt(int index, boolean prefixed) {
        StringBuilder digits = new StringBuilder(tokens.at(index).word());
        int end = index + 1;
        if (tokens.at(end).is(Kind.NUMBER) && LEADING_GROUP.matcher(digits).matches()) {
            while (FURTHER_GROUP.matcher(tokens.at(end).word()).matches()) {
                digits.append('\'').append(tokens.at(end++).word());
            }
            // Spaces group "12 500 EUR" and "$1 000", but "$50 100" and "invoice 12 500 EUR" may be two numbers.
            String last = tokens.at(end - 1).word();
            boolean grouped =
                    last.startsWith("0") || last.length() > 3 || (!prefixed && CurrencyMark.after(tokens, end) != null);
            if (end > index + 1 && (!grouped || BareNumbers.isLabelled(tokens, index))) {
                return new Numeral("", 0, end);
            }
        }
        int power = NumberWords.power(tokens.at(end));
        // A billion is a million million in much of Europe.
        boolean longScale = power > 6 && !surroundings.isEnglish();
        return new Numeral(longScale ? "" : digits.toString(), power, power == 0 ? end : end + 1);
    }

    /** A number whose value cannot be told until its currency is known. Empty digits have no value. */
    private record Numeral(String digits, int power, int end) {

        @Nullable
        BigDecimal value(Currency currency, boolean english) {
            BigDecimal value = Digits.read(digits, currency, english);
            return value == null ? null : value.movePointRight(power);
        }
    }
}
