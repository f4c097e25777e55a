package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.language.NumberWords.Spelled;
import dev.paymentagent.agent.language.Token.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the amounts of money in a text. An amount that could be read in two ways is reported without a value. */
final class AmountFinder {

    private static final Currency USD = Currency.getInstance("USD");
    private static final Phrases ONE_UNIT = new Phrases("a dollar|buck|euro|pound|quid");
    private static final Pattern LEADING_GROUP = Pattern.compile("[1-9]\\d{0,2}");
    private static final Pattern FURTHER_GROUP = Pattern.compile("\\d{3}(?:[.,]\\d\\d?)?");
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    private final Tokens tokens;
    private final Currency defaultCurrency;
    private final AmountContext context;
    private final boolean localSymbols;

    private AmountFinder(Tokens tokens, Currency defaultCurrency, boolean localSymbols) {
        this.tokens = tokens;
        this.defaultCurrency = defaultCurrency;
        this.context = AmountContext.of(tokens);
        this.localSymbols = localSymbols;
    }

    /** In the order of the text. {@code $} means the default currency if that is a dollar, and otherwise USD. */
    static List<AmountMention> find(Tokens tokens, Currency defaultCurrency) {
        List<AmountMention> plain = new AmountFinder(tokens, defaultCurrency, false).mentions();
        // Local symbols count only if no other currency is named. Next to "$50", "rm 12" is a room and not ringgit.
        return plain.stream().anyMatch(AmountMention::hasCurrency)
                ? plain
                : new AmountFinder(tokens, defaultCurrency, true).mentions();
    }

    static boolean startsWithAmount(String text) {
        AmountMention first = new AmountFinder(Tokenizer.split(text), USD, false).mentionAt(0);
        return first != null && first.hasCurrency() && first.amount() != null;
    }

    private List<AmountMention> mentions() {
        List<AmountMention> found = new ArrayList<>();
        int index = 0;
        while (index < tokens.size()) {
            AmountMention mention = mentionAt(index);
            if (mention != null) {
                found.add(mention);
            }
            index = mention == null ? index + 1 : mention.end();
        }
        boolean anyHasCurrency = found.stream().anyMatch(AmountMention::hasCurrency);
        found.removeIf(mention -> !mention.hasCurrency() && !BareNumbers.isAmount(tokens, mention, anyHasCurrency));
        // Next to "$50", a bare 20 could be cents, a second amount or neither.
        found.replaceAll(mention -> anyHasCurrency && !mention.hasCurrency() ? mention.withoutValue() : mention);
        return found;
    }

    /** Reads [currency] number [currency | "cents"] ["and five cents"], where the parts in brackets are optional. */
    private @Nullable AmountMention mentionAt(int start) {
        CurrencyMark prefix = orLocal(CurrencyMark.before(tokens, start), start);
        boolean prefixed = prefix != null;
        int at = prefix == null ? start : prefix.end();
        boolean negative = prefixed && tokens.at(at).is("-");
        Numeral numeral = numeralAt(negative ? at + 1 : at, prefixed);
        if (numeral == null) {
            return null;
        }
        CurrencyMark suffix = suffixAt(numeral.end(), prefixed || BareNumbers.isLabelled(tokens, start));
        suffix = prefixed ? suffix : orLocal(suffix, numeral.end());
        CurrencyMark cents = prefixed || suffix != null ? null : CurrencyMark.hundredth(tokens, numeral.end());
        CurrencyMark last = cents == null ? suffix : cents;
        int end = last == null ? numeral.end() : last.end();

        CurrencyFamily family = family(prefix, last);
        Currency currency = family == null ? defaultCurrency : family.resolve(defaultCurrency);
        BigDecimal value = currency == null || negative
                ? null
                : numeral.value(currency, context.groupsWithCommas(prefixed, currency));
        if (value == null || currency == null || (cents != null && !context.allowsCentsAlone(start))) {
            return new AmountMention(start, end, null, family != null);
        }
        Spelled moreCents = family == null || cents != null ? null : centsAt(end, !prefixed);
        if (moreCents != null && value.scale() <= 0 && currency.getDefaultFractionDigits() == 2) {
            value = value.add(moreCents.value().movePointLeft(2));
            end = moreCents.end();
        }
        Amount amount = new Amount(cents == null ? value : value.movePointLeft(2), family == null ? null : currency);
        boolean unambiguous = context.isUnambiguousBefore(start, prefixed) && context.isUnambiguousAfter(end);
        return new AmountMention(start, end, unambiguous ? amount : null, family != null);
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
    private @Nullable CurrencyMark suffixAt(int index, boolean numberIsComplete) {
        CurrencyMark ofNext = CurrencyMark.before(tokens, index);
        if (ofNext != null
                && tokens.at(ofNext.end()).is(Kind.NUMBER)
                && !tokens.at(index).attached()
                && (numberIsComplete || tokens.at(ofNext.end() - 1).is(Kind.SIGN))) {
            return null;
        }
        CurrencyMark suffix = CurrencyMark.after(tokens, index);
        CurrencyMark second = suffix == null ? null : CurrencyMark.after(tokens, suffix.end());
        return suffix == null || second == null || tokens.at(suffix.end()).is(Kind.SIGN)
                ? suffix
                : new CurrencyMark(suffix.family().narrowedBy(second.family()), second.end());
    }

    /** The cents that follow a whole amount: "and five cents", or the "fifty" of "five dollars fifty". */
    private @Nullable Spelled centsAt(int index, boolean unitMayBeLeftOut) {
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
            // "5O", "1e5" and "50-60" look like amounts, but have no value.
            return new Numeral(token.word(), 0, index + 1);
        }
        if (!context.english()) {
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
        boolean longScale = power > 6 && !context.english();
        return new Numeral(longScale ? "" : digits.toString(), power, power == 0 ? end : end + 1);
    }

    /** A number as written. Its value depends on the currency, as in "1.600". Empty digits mean that it has none. */
    private record Numeral(String digits, int power, int end) {

        @Nullable
        BigDecimal value(Currency currency, boolean english) {
            BigDecimal value = DecimalParser.read(digits, currency, english);
            return value == null ? null : value.movePointRight(power);
        }
    }
}
