package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.IcuData;
import dev.paymentagent.agent.language.Token.Kind;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A currency sign, code or name next to a number.
 *
 * @param end the index of the first token after it
 */
record CurrencyMark(CurrencyFamily family, int end) {

    private static final int LONGEST_NAME = 4;

    private static final Phrases WRITTEN_FIRST = new Phrases("<sign>|rs|rmb|kr");
    private static final Pattern HUNDREDTH_CODE = Pattern.compile("[A-Z]{2}[a-z]");
    private static final Phrases FIRST_NAME = new Phrases("bob|ron");

    /** A mark that can stand before a number: "€", "USD", "HK$", "CAD $". */
    static @Nullable CurrencyMark before(Tokens tokens, int index) {
        Token token = tokens.at(index);
        Token next = tokens.at(index + 1);
        if (next.is("$") && token.is(Kind.WORD)) {
            return qualifiedDollar(tokens, index);
        }
        CurrencyFamily family =
                WRITTEN_FIRST.at(tokens, index) ? CurrencyNames.signOrName(token.word()) : code(tokens, index);
        return family == null || FIRST_NAME.at(tokens, index)
                ? null
                : new CurrencyMark(family, index + (token.is("rs") && next.is(".") ? 2 : 1));
    }

    /** A mark that can stand after a number: "€", "usd", "bucks", "Swiss francs". */
    static @Nullable CurrencyMark after(Tokens tokens, int index) {
        Token next = tokens.at(index + 1);
        if (next.is("$") && next.attached() && tokens.at(index).is(Kind.WORD)) {
            return qualifiedDollar(tokens, index);
        }
        CurrencyFamily code = code(tokens, index);
        CurrencyMark longest = code == null ? null : new CurrencyMark(code, index + 1);
        String name = tokens.at(index).word();
        for (int end = index + 1; end <= index + LONGEST_NAME; end++) {
            CurrencyFamily family = CurrencyNames.signOrName(name);
            longest = family == null ? longest : new CurrencyMark(family, end);
            if (!tokens.at(end).is(Kind.WORD)) {
                break;
            }
            name += " " + tokens.at(end).word();
        }
        return longest;
    }

    /** "Cents" or "pence". A capital P is left out, because it stands for the pula. */
    static @Nullable CurrencyMark hundredth(Tokens tokens, int index) {
        CurrencyFamily family = CurrencyNames.hundredth(tokens.at(index).word());
        return family == null || tokens.at(index).text().equals("P") ? null : new CurrencyMark(family, index + 1);
    }

    /** Tells "HK$50", "US $50" and "c $ 50" from "pay us $50", "a $50 payment" and "Dana C $50". */
    private static @Nullable CurrencyMark qualifiedDollar(Tokens tokens, int index) {
        Token word = tokens.at(index);
        CurrencyFamily country = CurrencyNames.beforeDollarSign(word.word());
        CurrencyFamily family = country == null ? code(tokens, index) : country;
        if (tokens.at(index + 1).attached()) {
            return new CurrencyMark(family == null ? CurrencyFamily.UNKNOWN : family, index + 2);
        }
        if (family == null) {
            return null;
        }
        boolean allSpaced = !tokens.at(index + 2).attached();
        boolean qualifies;
        if (word.word().length() == 1) {
            qualifies = allSpaced
                    && !word.is("a")
                    && !word.isCapitalised()
                    && !tokens.at(index - 1).is("'");
        } else if (word.is("us") || word.is("can")) {
            qualifies = allSpaced || word.isUpperCase();
        } else {
            qualifies = family.usesDollarSign();
        }
        return qualifies ? new CurrencyMark(family, index + 2) : null;
    }

    private static @Nullable CurrencyFamily code(Tokens tokens, int index) {
        Token token = tokens.at(index);
        CurrencyFamily family =
                IcuData.isAlsoAWord(token.word()) && !token.isUpperCase() ? null : CurrencyNames.code(token.word());
        // Stock markets write a code with a small last letter for the minor unit. GBp is pence.
        return family != null && HUNDREDTH_CODE.matcher(token.text()).matches() ? CurrencyFamily.UNKNOWN : family;
    }

    /** A symbol such as "RM", "Kč" or "₿", which counts only when the text names no other currency. */
    static @Nullable CurrencyMark local(Tokens tokens, int index) {
        Token token = tokens.at(index);
        CurrencyFamily family = token.isName() ? null : LocalSymbols.familyOf(token.text());
        boolean abbreviated = tokens.at(index + 1).attached()
                && (tokens.at(index + 1).is(".") || tokens.at(index + 1).is("/"));
        int end = abbreviated ? index + (tokens.at(index + 2).is(".") ? 3 : 2) : index + 1;
        return family == null ? null : new CurrencyMark(family, tokens.at(end).is(Kind.NUMBER) ? end : index + 1);
    }
}
