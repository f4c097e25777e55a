package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import java.util.Currency;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Judges whether the words around a number could change its value or its currency.
 *
 * @param english whether the text seems to be in English
 */
record AmountContext(Tokens tokens, boolean english) {

    /** Common English words that are not words of related languages. */
    private static final Phrases ENGLISH = new Phrases("""
            the|to|and|for|from|with|my|it|you|your|this|that|at|by|be|are|were|has|have|had|would|what|why|how|about
            please|pay|paid|payment|send|sent|transfer|charge|refund|process|make|give|move|wire|cost|costs|only|need
            half|quarter|up|now|owe|settle, a dollar|pound|buck
            want|said|than|which|who|they|she|bucks|pounds|<id>, i am|was|can|will|did|spend|spent, i'd|i'm|i'll, of a|an|<sign>
            """);

    private static final Set<String> SHARED_NUMBERS = Set.of("zero", "six", "ten", "million", "billion", "trillion");

    /** In another language, only these are known to end an amount. */
    static final Phrases FOREIGN_PREPOSITION =
            new Phrases("a|an|aan|al|ao|au|para|por|pour|per|fur|voor|naar|till|til|dla|bitte");

    /** Multipliers that are not read, in English and elsewhere. */
    private static final Pattern MULTIPLIER = Pattern.compile("""
            mil|mill|mille|mila|miles|(?:m|b|tr|z|g|quadr)il+[ijhy]?(?:on|oe|ao|ar).*|mio|mrd|mln|mld|mm|m|b|t|tn|tr|bil|bln\
            |thou|thousands|hundreds|dozen|lakhs?|lacs?|crores?|cr|tausend|tsd|duizend|tusen|tys|large|[万萬億亿千百만억].*|тыс.*|млн|млрд""");

    private static final Phrases NEGATIVE = new Phrases("minus|negative");
    private static final Phrases CONTINUES = new Phrases("""
            <number>, point|dot|comma <number>, and|with|y|con|e|et|und|en|com a? half|quarter|change
            y|con|e|et|und|en|com <number>
            """);

    static AmountContext of(Tokens tokens) {
        boolean english = ENGLISH.in(tokens)
                || tokens.all().stream().anyMatch(AmountContext::isEnglishNumber)
                || tokens.all().stream().allMatch(AmountContext::isNeutral);
        return new AmountContext(tokens, english);
    }

    boolean groupsWithCommas(boolean prefixed, Currency currency) {
        return english || (prefixed && currency.getCurrencyCode().equals("USD"));
    }

    /** "50 cents" is an amount by itself, unless it follows a currency word and so may end a larger amount. */
    boolean allowsCentsAlone(int start) {
        return english
                && !CurrencyNames.isUnit(tokens.at(start - 1).word())
                && !CurrencyNames.isUnit(tokens.at(start - 2).word());
    }

    boolean isUnambiguousBefore(int start, boolean prefixed) {
        Token previous = tokens.at(start - 1);
        boolean touches =
                tokens.at(start).attached() && previous.is(Kind.SIGN) && !"([\"'“=~".contains(previous.word());
        if (touches
                || NEGATIVE.at(tokens, start - 1)
                || (CurrencyNames.isNationality(previous.word()) && !previous.is("us"))) {
            return false;
        }
        if (prefixed) {
            return true;
        }
        if (previous.isNumeric()) {
            return BareNumbers.isLabelled(tokens, start - 1);
        }
        boolean mayBeName = previous.word().length() == 1 || (english && previous.isCapitalised());
        return !continuesEarlierNumber(start) && (mayBeName || !isMultiplier(previous));
    }

    /** Whether the number may be the end of a longer one, as in "two and a half", "point five" or "a third of a million". */
    private boolean continuesEarlierNumber(int start) {
        Token previous = tokens.at(start - 1);
        Token earlier = tokens.at(start - 2);
        boolean joined = previous.is("and")
                || previous.is("a")
                || (isSeparator(previous) && (earlier.word().length() <= 3 || mayBeDecimals(start)))
                || (previous.is(",") && NumberWords.isScale(earlier.word()));
        return (joined && earlier.isNumeric() && !BareNumbers.isLabelled(tokens, start - 2))
                || (previous.is("a")
                        && earlier.is("and")
                        && tokens.at(start - 3).isNumeric())
                || previous.is("point")
                || previous.is("half")
                || (previous.is("of") && tokens.at(start).is("a") && !Lexicon.isMoneyNoun(tokens, start - 2));
    }

    /** The 32 of "1.837, 32 €". */
    private boolean mayBeDecimals(int start) {
        return tokens.at(start).word().matches("\\d\\d")
                && tokens.at(start - 2).word().matches("\\d{1,3}(?:[.,']\\d{3})+");
    }

    boolean isUnambiguousAfter(int end) {
        Token next = tokens.at(end);
        Token later = tokens.at(end + 1);
        if (next.is(Kind.STOP)) {
            // In "$1, 000" and "$8 . 50", the number may go on after the punctuation.
            return !(isSeparator(next) && later.is(Kind.NUMBER) && CurrencyMark.after(tokens, end + 2) == null);
        }
        if (next.is(Kind.SIGN)) {
            return !(next.attached() && later.attached() && later.is(Kind.NUMBER)) && !next.is("%");
        }
        if (next.is("and") && later.isNumeric()) {
            // The next number is either cents or a second amount. Only a currency after it shows which.
            return CurrencyMark.after(tokens, end + 2) != null;
        }
        boolean changesIt = CONTINUES.at(tokens, end)
                || (next.is(Kind.CODE) && !Character.isLetter(next.word().codePointAt(0)))
                || isMultiplier(next)
                || NumberWords.isScale(next.word())
                || CurrencyNames.hundredth(next.word()) != null
                || CurrencyNames.isNationality(next.word())
                || CurrencyNames.isNationality(next.word() + " " + later.word());
        return !changesIt && (english || next.is(Kind.EDGE) || FOREIGN_PREPOSITION.at(tokens, end));
    }

    private static boolean isMultiplier(Token token) {
        return token.is(Kind.WORD) && MULTIPLIER.matcher(token.word()).matches();
    }

    private static boolean isSeparator(Token token) {
        return token.is(".") || token.is(",");
    }

    private static boolean isEnglishNumber(Token token) {
        return token.is(Kind.WORD) && token.isNumeric() && !SHARED_NUMBERS.contains(token.word());
    }

    private static boolean isNeutral(Token token) {
        return !token.is(Kind.WORD) || token.isNumeric() || CurrencyNames.isUnit(token.word());
    }
}
