package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;

/** Finds where a name, an account or a purpose ends. It may contain any word, so only the words that end it are listed. */
final class NounPhrases {

    private static final int LONGEST = 12;
    private static final Phrases ENDS = new Phrases("""
            <amount>|<id>|and|or|but|so|then|because|since|as|use|back|again|i|i'd|i'm|we|it|it's|is|be|will
            should|would|could|must|might|without|minus|plus|less|excluding|while|given|only|due|about
            please|pls|plz|thanks|thank|now|today|immediately|asap|directly|exactly|privately|just|also|too|worth, right now|away
            a|an|the|my|another <amount>, a|an|the amount|sum|total, amount|sum|total of|<amount>
            over|up|of <amount>|to, a|the|some money|funds <stop>|<edge>|to|from, a|an payment|refund|transfer
            """);
    private static final Phrases DETERMINER = new Phrases("the|my|his|her|their, a|an <word>");
    private static final Phrases INNER_LINK = new Phrases("of|in");
    private static final Phrases TIME =
            new Phrases("yesterday|tomorrow|tonight|already|yet|every, last|next|this night|week|month|year");
    private static final Phrases ABBREVIATION = new Phrases("mr|mrs|ms|dr|prof|st|no");
    private static final Phrases COMPANY_FORM = new Phrases("inc|llc|ltd|co|corp|gmbh|jr|sr");
    private static final Phrases INSIDE = new Phrases("""
            ending|ends in|with <number>, money|cash|balance in the|my? app, number is <number>, & <word>, # <number>
            the back, back rent|taxes
            """);

    private NounPhrases() {}

    /** The index after the name or account that begins at {@code start}, or {@code start} if there is none. */
    static int partyEnd(Tokens tokens, int start) {
        int end = purposeEnd(tokens, start);
        for (int i = start; i < end; i++) {
            boolean nextNoun = i > start && DETERMINER.at(tokens, i) && !INNER_LINK.at(tokens, i - 1);
            if (nextNoun || TIME.at(tokens, i)) {
                return i;
            }
        }
        return end;
    }

    /** The index after a purpose. Unlike a name, a purpose may hold articles and times: "for the taxi yesterday". */
    static int purposeEnd(Tokens tokens, int start) {
        int end = start;
        while (end - start < LONGEST) {
            int length = partAt(tokens, end, end == start);
            if (length == 0) {
                break;
            }
            end += length;
        }
        return end;
    }

    private static int partAt(Tokens tokens, int index, boolean first) {
        Token token = tokens.at(index);
        Token previous = tokens.at(index - 1);
        if (INSIDE.at(tokens, index)) {
            return INSIDE.lengthAt(tokens, index);
        }
        if (token.is(Kind.STOP)) {
            boolean initial = previous.isCapitalised() && previous.text().length() == 1;
            boolean abbreviated = token.is(".") && (initial || ABBREVIATION.at(tokens, index - 1));
            boolean continues = abbreviated || (token.is(",") && COMPANY_FORM.at(tokens, index + 1));
            return !first && continues && partAt(tokens, index + 1, true) > 0 ? 1 : 0;
        }
        if (token.is(Kind.SIGN) || token.is(Kind.EDGE)) {
            return !first && token.is("'") ? 1 : 0;
        }
        if (first && token.is("will")) {
            return tokens.at(index + 1).is("be") ? 0 : 1;
        }
        boolean nextOrder = !first && Lexicon.VERB.at(tokens, index) && !token.isCapitalised();
        boolean ends = ENDS.at(tokens, index)
                || Lexicon.PREPOSITION.at(tokens, index)
                || InvoiceReferences.lengthAt(tokens, index) > 0;
        return ends || nextOrder ? 0 : 1;
    }
}
