package dev.paymentagent.agent.language;

/** Recognizes the phrases that say what a payment is for, such as "for lunch" and "to cover the taxi". */
final class PurposePhrases {

    static final Phrases OPENER = new Phrases("for|re|memo|note :?, to cover|settle, as payment for");

    private static final Phrases PERSON = new Phrases("""
            him|them, her <stop>|<edge>
            my|our|the mom|mum|mother|dad|father|brother|sister|son|daughter|wife|husband|friend|landlord|plumber|driver
            """);
    private static final Phrases OCCASION = new Phrases("""
            lunch|dinner|breakfast|coffee|rent|groceries|invoice|order|services|shipping|christmas
            january|february|march|july|september|october|november|december
            """);

    private PurposePhrases() {}

    /** Whether the phrase names someone, as in "for Dana", and so is the destination if the text states no other. */
    static boolean isBeneficiary(Tokens tokens, int start, int end) {
        Token first = tokens.at(start);
        boolean name = first.isCapitalised() && tokens.at(end - 1).isCapitalised();
        return PERSON.at(tokens, start)
                || first.isPlaceholder()
                || (Lexicon.ACCOUNT.at(tokens, first.is("my") && end > start + 1 ? start + 1 : start)
                        && !first.isNumeric())
                || (name && !OCCASION.within(tokens, start, end));
    }

    /** Whether a purpose goes on after a linking word, as in "for dinner and drinks" or "pay Dana for lunch at Mario's". */
    static boolean continuesAt(Tokens tokens, int link, boolean payeeKnown) {
        int start = link + 1;
        int end = NounPhrases.purposeEnd(tokens, start);
        boolean otherPart = Lexicon.ACCOUNT.within(tokens, start, end)
                || Lexicon.BEFORE_VERB.at(tokens, start)
                || Lexicon.FILLER.at(tokens, start)
                || Lexicon.VERB.at(tokens, start)
                || Lexicon.VERB_BEFORE_NOUN.at(tokens, start);
        if (end == start || otherPart) {
            return false;
        }
        Token word = tokens.at(link);
        boolean named = tokens.at(end - 1).isCapitalised();
        if (word.is("and")) {
            return !named && !tokens.at(end).is("for");
        }
        return named && payeeKnown && (word.is("at") || word.is("in"));
    }
}
