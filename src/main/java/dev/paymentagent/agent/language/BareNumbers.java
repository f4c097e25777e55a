package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;

/** Decides which numbers without a currency are amounts. In "transfer 80 to account 2145", only 80 is one. */
final class BareNumbers {

    private static final int MAX_DISTANCE = 5;
    private static final Phrases LABEL = new Phrases("""
            account|accounts|acct|acc|ac|card|number|no|nr|#|id|ending|room|unit|apartment|table|payment|transaction
            invoices|orders|bills|january|february|march|july|september|october|november|december
            """);
    private static final Phrases AFTER_AMOUNT = new Phrases(
            "<stop>|<edge>|please|now|today|and|or|money|thanks|back, of <id>|invoice|order|payment, of the|my last? payment");
    private static final Phrases LIST_WORD = new Phrases("and|or|plus|then|also|&|+");

    private BareNumbers() {}

    /** Whether the word before says what the number is, as in "invoice 4411" or "no. 7". */
    static boolean isLabelled(Tokens tokens, int index) {
        int label = tokens.at(index - 1).is(":")
                        || (tokens.at(index - 1).is(".") && tokens.at(index - 2).is("no"))
                ? index - 2
                : index - 1;
        return LABEL.at(tokens, label) || Lexicon.DOCUMENT.at(tokens, label);
    }

    static boolean endsPhrase(Tokens tokens, int index) {
        return AFTER_AMOUNT.at(tokens, index) || Lexicon.PREPOSITION.at(tokens, index);
    }

    /** @param besideCurrency whether the text also has an amount with a currency. A bare number then counts only in a list */
    static boolean isAmount(Tokens tokens, AmountMention number, boolean besideCurrency) {
        int start = number.start();
        if (isLabelled(tokens, start) || !endsPhrase(tokens, number.end())) {
            return false;
        }
        if (tokens.at(start).is("one") && number.end() == start + 1) {
            return false;
        }
        if (besideCurrency) {
            boolean listed = LIST_WORD.within(tokens, start - 3, start)
                    || tokens.at(start - 2).is(",");
            return listed && !tokens.at(start - 2).isNumeric() && !Lexicon.PREPOSITION.at(tokens, start - 1);
        }
        return followsPayingWord(tokens, start);
    }

    /** Whether a paying word leads up to the number, with no preposition or other number between. */
    private static boolean followsPayingWord(Tokens tokens, int start) {
        for (int i = start - 1; i >= start - MAX_DISTANCE; i--) {
            Token token = tokens.at(i);
            if (Lexicon.DOCUMENT.at(tokens, i) || token.isNumeric() || token.is(Kind.CODE)) {
                return false;
            }
            if (Lexicon.VERB.at(tokens, i) || token.is("sent") || Lexicon.isMoneyNoun(tokens, i)) {
                return true;
            }
            if (token.is(Kind.EDGE)) {
                return i == start - 1;
            }
            if (Lexicon.PREPOSITION.at(tokens, i) && !(token.is("for") && Lexicon.isMoneyNoun(tokens, i - 1))) {
                return false;
            }
        }
        return false;
    }
}
