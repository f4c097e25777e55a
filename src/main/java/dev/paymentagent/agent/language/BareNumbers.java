package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;

/** Tells which numbers with no currency are amounts: the 80 of "transfer 80 to account 2145". */
final class BareNumbers {

    private static final int REACH = 5;
    private static final Phrases LABEL = new Phrases("""
            account|accounts|acct|acc|ac|card|number|no|nr|#|id|ending|room|unit|apartment|table|payment|transaction
            invoices|orders|bills|january|february|march|july|september|october|november|december
            """);
    private static final Phrases FOLLOWER = new Phrases(
            "<stop>|<edge>|please|now|today|and|or|money|thanks|back, of <id>|invoice|order|payment, of the|my last? payment");
    private static final Phrases RIVAL = new Phrases("and|or|plus|then|also|&|+");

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
        return FOLLOWER.at(tokens, index) || Lexicon.PREPOSITION.at(tokens, index);
    }

    /** @param besideMarked whether the text also has an amount with a currency, which a number must then rival */
    static boolean isAmount(Tokens tokens, Mention number, boolean besideMarked) {
        int start = number.start();
        if (isLabelled(tokens, start) || !endsPhrase(tokens, number.end())) {
            return false;
        }
        if (tokens.at(start).is("one") && number.end() == start + 1) {
            return false;
        }
        if (besideMarked) {
            boolean listed = RIVAL.within(tokens, start - 3, start)
                    || tokens.at(start - 2).is(",");
            return listed && !tokens.at(start - 2).isNumeric() && !Lexicon.PREPOSITION.at(tokens, start - 1);
        }
        return isGoverned(tokens, start);
    }

    /** Whether a paying word leads up to the number, with no preposition or other number between. */
    private static boolean isGoverned(Tokens tokens, int start) {
        for (int i = start - 1; i >= start - REACH; i--) {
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
