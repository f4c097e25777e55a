package dev.paymentagent.agent.language;

import java.util.stream.Stream;

/** The word lists that several parts of the grammar share. */
final class Lexicon {

    private static final String NOUNS = "payment|transaction|charge|refund|transfer";

    static final Phrases VERB = new Phrases(
            "pay|send|wire|remit|move|charge|process|refund|reverse|give|put|deposit|take|switch|shift|add|transfer");

    /** Verbs that mean paying only when the text also names a payee. */
    static final Phrases NEEDS_PAYEE = new Phrases("give|put|deposit|take|switch|shift|add");

    /** "I want $50 sent", an order although its verb is a participle. */
    static final Phrases PASSIVE_ORDER =
            new Phrases("i|we|i'd would? want|need|like <amount> to? be? sent|transferred|moved|paid|wired");

    /** Verbs that make an order out of a noun: "make a payment". */
    static final Phrases VERB_BEFORE_NOUN =
            new Phrases("make|do|process|complete|submit|issue|execute|initiate|run|send|start|perform|place");

    static final Phrases NOUN = new Phrases(NOUNS);

    static final Phrases NOUN_MODIFIER = new Phrases("""
            a|an|the|this|that|my|one|another|new|single|one-time|one-off|quick|immediate|instant|private|public|total
            money|bank|wire|fund|funds|full|partial|last|latest|recent|most|<amount>
            """);

    static final Phrases AMOUNT_NOUN = new Phrases("amount|sum|total");

    static final Phrases DOCUMENT = new Phrases("invoice|order|bill|reference|ref|po|inv|receipt|booking");

    /** What may come before the verb of an order. */
    static final Phrases BEFORE_VERB = new Phrases("""
            i|we also|just|now|really? want|need|wish|like|have|wanna also? for? you? to
            i|we also? would also? like|love|want for? you? to, i'd|we'd|id also? like|love for? you? to
            want|need|like to, i'm looking|wanting|ready to, i am looking|wanting|ready to
            i|we must|wanna, can|could|would|will you|u, you can|must|should, you have|need to
            let's|lets, let me|us, help me to?, go ahead and
            """);

    /** Words that change nothing, wherever they stand. */
    static final Phrases FILLER = new Phrases("""
            please|pls|plz|kindly|now|today|immediately|asap|directly|exactly|just|also|privately|only|once
            too|next|finally|lastly|sir|madam, as well, one more|last thing, got it, i see
            right now|away, straight away, at once, for me|us, in full|private|total
            hi|hello|hey|yes|yeah|yep|yup|ok|okay|sure|alright|great|good|fine|cool|perfect|awesome|nice|excellent|well|so|oh|then|and
            all right, good morning|afternoon|evening, that is|sounds good|fine|great|all, that's|thats|sounds good|fine|great|all
            thanks|thank|thx|cheers you? so|very? much?, thanks a lot|bunch
            thanks|thank you? for the|your? help|info|information|that
            i appreciate it|that, can you help me?, can you do that|it|this
            make|keep|mark it|this|the|that transfer|payment|transaction? in|as? private, is|be private
            i want it|this|the transfer|payment|transaction? to be private, as a private transfer|payment|transaction
            """);

    /** Words that stand for the money, or tie it to its amount. */
    static final Phrases MONEY = new Phrases("""
            it|this|that|money|funds, some|the|a money|funds, of|is|a|an|the|my|out, will|should be
            amount|sum|total|worth, amounting to, it's|its, all of, to be sent|paid|transferred
            """);

    static final Phrases DESTINATION =
            new Phrases("to|into|onto|toward|towards|on|at|in|with|between, over to, name|recipient|payee is");

    static final Phrases SOURCE = new Phrases("from|via|using|use|through|by|off, out of, going with");

    static final Phrases PREPOSITION =
            new Phrases("to|into|onto|toward|towards|on|at|in|with|between|from|via|using|through|by|for|out|against");

    /** Words that make a phrase name an account rather than a person. */
    static final Phrases ACCOUNT = new Phrases("""
            account|accounts|acct|ac|checking|checkings|savings|saving|card|visa|mastercard|amex|balance|wallet|cash
            paypal|venmo|credit|debit|<number>
            """);

    /** Verbs that the grammar does not parse, but which show that a payment is meant and not a refund. */
    static final Phrases PAYING = new Phrases("""
            settle|clear|cover|square|fork|cough|shell|owe|owed
            zahle|zahlen|bezahle|bezahlen|uberweise|uberweisen|paie|paye|payez|payer|paga|pague|pagar|betaal
            """);

    /** Other common words that the grammar does not parse, and that cannot be a payee. */
    static final Phrases NOT_A_NAME = new Phrases("""
            handle|sort|authorize|authorise|approve|confirm|proceed|release|submit|execute|run
            put|push|get|make|do|go|take|care|book|post|finalize|finalise|kick|ring|arrange|complete
            i|we|you|our|your|due|outstanding|open|bill|invoice|tab|debt|fee|payment|time|done|be|need|needs
            up|over|through|ahead|with|to|on|off|of|for|in|it|about|right|quickly|real|quick|team|there
            bitte|por|favor
            """);

    static final Phrases PRONOUN = new Phrases("him|her|them");

    private Lexicon() {}

    /** Whether the token is a word that might be a name, or might mean anything else. */
    static boolean isUnknown(Tokens tokens, int index) {
        return !tokens.at(index).is(Token.Kind.SIGN)
                && Stream.of(NOT_A_NAME, PAYING, VERB).noneMatch(known -> known.at(tokens, index));
    }

    static boolean isMoneyNoun(Tokens tokens, int index) {
        return NOUN.at(tokens, index) || AMOUNT_NOUN.at(tokens, index);
    }
}
