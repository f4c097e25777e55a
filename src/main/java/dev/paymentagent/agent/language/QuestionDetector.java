package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;

/** Tells questions from orders. "Could you pay Dana?" is an order. */
final class QuestionDetector {

    private static final Phrases OPENER = new Phrases("""
            what|what's|whats|why|how|how's|where|where's|who|who's|whom|whose|which|is|are|am|was|were|did|does|has|shall
            do|have|had i|you|we|they, can|could|may|should|would|will|must i|we|it|my|the|this|that|he|she|they
            when is|was|did|do|does|will|can|should
            """);
    private static final Phrases ENQUIRY = new Phrases("""
            tell|show me, how much|many|to|do|can, wonder|wondering|explain|convert, to know, let me know, is it possible
            """);
    private static final Phrases POLITE = new Phrases("can|could|would|will you|u");
    private static final Phrases LOOK_UP =
            new Phrases("list|show|find|search|display|view|see|check|status, look|pull up, payment history");
    private static final Phrases THEN_ORDER = new Phrases("and|then refund|reverse|pay|send");
    private static final Phrases RECORD = new Phrases("""
            <id>|invoice|payments|charges|refunds|transactions|transfers|paid|charged|refunded|spent|sent|status|history
            my|the|that|this|last|latest|recent payment|charge|refund|transaction|transfer
            did|have i|we|you already|ever? pay|send|spend|transfer|refund|charge
            """);

    private QuestionDetector() {}

    static boolean isQuestion(Tokens tokens) {
        boolean polite = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.at(i);
            if ((OPENER.at(tokens, i) && opensClause(tokens, i)) || ENQUIRY.at(tokens, i)) {
                return true;
            }
            if (token.is("¿") || (token.is("?") && !polite)) {
                return true;
            }
            // "Can you" excuses one question mark. The second one in "Can you pay Dana $50? Or Bob?" is a real
            // question.
            boolean asked = token.is("?") && !tokens.at(i + 1).is(Kind.STOP);
            polite = POLITE.at(tokens, i) || (polite && !asked);
        }
        return false;
    }

    static boolean opensWithQuestion(Tokens tokens) {
        return OPENER.at(tokens, 0);
    }

    static boolean isAboutPayments(Tokens tokens) {
        if (!RECORD.in(tokens)) {
            return false;
        }
        for (int i = 0; i < tokens.size(); i++) {
            if (LOOK_UP.at(tokens, i) && (opensClause(tokens, i) || tokens.at(i).is("status"))) {
                // In "find my last payment and refund it", looking is only the first step.
                return !THEN_ORDER.in(tokens) || isQuestion(tokens);
            }
        }
        return isQuestion(tokens);
    }

    private static boolean opensClause(Tokens tokens, int index) {
        boolean afterCourtesy = Lexicon.FILLER.lengthAt(tokens, index - 1) == 1 || POLITE.at(tokens, index - 2);
        return tokens.at(index - 1).endsClause()
                || afterCourtesy
                || tokens.at(index - 1).is("to");
    }
}
