package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import dev.paymentagent.payment.PaymentKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads a text from left to right as these parts, in any order. It is understood if it has a frame and no word is
 * left over.
 *
 * <pre>
 * frame       = [lead-in] (verb [party] | light-verb noun)      "I want to pay Dana", "make a payment"
 * destination = (to | into | on | with ...) phrase
 * source      = (from | using | via ...) phrase
 * purpose     = for phrase
 * other       = amount | reference | payment id | noun | courtesy | punctuation
 * </pre>
 */
final class OrderGrammar {

    private static final Phrases PUNCTUATION = new Phrases("<stop>|-|(|)|<amount>");
    private static final Phrases BEFORE_NOUN = new Phrases("<amount>|a|an|the|my|your|this|that");
    private static final Phrases AFTER_NOUN = new Phrases("of|is, will|should be");
    private static final Phrases CONJUNCTION = new Phrases("and|then|also");
    private static final Phrases SAME_MONEY = new Phrases("it|this|that|them|him|her|to|from, the money");
    private static final Phrases NAME_OR_WORD = new Phrases("an|my|so|total <amount>");
    private static final Phrases OWN = new Phrases("my|our");
    private static final Phrases THE_DOCUMENT = new Phrases("the|this|that|my invoice|order, invoice|order");

    private final Tokens tokens;
    private final PaymentKind kind;
    private final Parties parties = new Parties();
    private final Set<Integer> purposes = new HashSet<>();
    private final Set<Integer> frames = new HashSet<>();
    private final Set<Integer> unread = new HashSet<>();
    private final List<String> strayWords = new ArrayList<>();
    private int at;
    private int frameEnd;
    private boolean severalOrders;
    private boolean framed;
    private boolean needsPayee;
    private boolean leftOver;
    private String verb = "";
    private int likelyName = -1;

    private OrderGrammar(Tokens tokens, PaymentKind kind) {
        this.tokens = tokens;
        this.kind = kind;
    }

    /** @param tokens with each amount gathered into one token */
    static Parse read(Tokens tokens, PaymentKind kind) {
        return new OrderGrammar(tokens, kind).read();
    }

    private Parse read() {
        while (at < tokens.size()) {
            if (!part()) {
                leaveOver();
            }
        }
        if (likelyName >= 0 && (parties.payee() == null || (leftOver && parties.isOnlyPronoun()))) {
            parties.addDestination(
                    tokens, likelyName, Math.max(likelyName + 1, NounPhrases.partyEnd(tokens, likelyName)));
        }
        boolean understood = framed && !leftOver && !(needsPayee && parties.payee() == null);
        return new Parse(
                understood,
                parties.payee(),
                severalOrders || parties.severalPayees(),
                parties.source(),
                purposes,
                frames,
                unread,
                List.copyOf(strayWords));
    }

    private boolean part() {
        return skip(Lexicon.COURTESY)
                || skip(Lexicon.LEAD_IN)
                || frame()
                || noun()
                || reference()
                || skip(PUNCTUATION)
                || purpose()
                || source()
                || skip(Lexicon.MONEY)
                || infinitive()
                || destination();
    }

    private boolean frame() {
        if (Lexicon.WANT_IT_DONE.at(tokens, at)) {
            needsPayee = true;
            accept("pay", at + Lexicon.WANT_IT_DONE.lengthAt(tokens, at));
            return true;
        }
        int nounEnd = Lexicon.LIGHT_VERB.at(tokens, at) ? nounEnd(at + 1) : 0;
        if (nounEnd > 0) {
            accept(tokens.at(nounEnd - 1).word(), nounEnd);
            return true;
        }
        // "A $50 transfer" and "transfer of $50" name a payment without ordering one.
        boolean named = BEFORE_NOUN.at(tokens, at - 1) || AFTER_NOUN.at(tokens, at + 1);
        boolean misspelt = tokens.at(at).is("sent") && !tokens.at(at - 1).endsClause();
        if (!(Lexicon.VERB.at(tokens, at) || misspelt) || named) {
            return false;
        }
        needsPayee |= Lexicon.NEEDS_PAYEE.at(tokens, at);
        accept(tokens.at(at).word(), at + 1);
        object();
        return true;
    }

    private void accept(String orderWord, int end) {
        if (frameEnd > 0) {
            // "Take $5 and send it to Dana" is one order, and "pay $5 and send Dana a payment" two.
            boolean added = CONJUNCTION.within(tokens, frameEnd, at) && !SAME_MONEY.at(tokens, at + 1);
            severalOrders |= added || refunds(verb) != refunds(orderWord);
        }
        verb = orderWord;
        frames.add(at);
        // "Pay Dana back" could be a refund or a new payment.
        framed |= (kind == PaymentKind.REFUND) == refunds(verb);
        at = end;
        frameEnd = end;
    }

    private static boolean refunds(String verb) {
        return verb.equals("refund") || verb.equals("reverse");
    }

    /** The party straight after a verb: who gets the money or, after "charge", who pays it. */
    private void object() {
        boolean isMoney = Lexicon.MONEY.at(tokens, at)
                && NounPhrases.partyEnd(tokens, at) <= at + Lexicon.MONEY.lengthAt(tokens, at);
        if (verb.equals("charge") && tokens.at(at).is("me")) {
            at++;
        } else if (NAME_OR_WORD.at(tokens, at)
                && tokens.at(at).isCapitalised()
                && !tokens.at(at).isUpperCase()) {
            parties.addDestination(tokens, at, at + 1);
            at++;
        } else if (!isMoney && nounEnd(at) == 0 && !THE_DOCUMENT.at(tokens, at) && !Lexicon.SOURCE.at(tokens, at)) {
            party(at, verb.equals("charge"));
        }
    }

    private boolean noun() {
        int end = nounEnd(at);
        at = Math.max(at, end);
        return end > 0;
    }

    /** The index after "a private $50 payment" or the like; 0 if there is none. */
    private int nounEnd(int start) {
        int index = start;
        while (index < start + 5 && Lexicon.NOUN_MODIFIER.at(tokens, index)) {
            index++;
        }
        return Lexicon.NOUN.at(tokens, index) ? index + 1 : 0;
    }

    private boolean reference() {
        int start = Lexicon.PREPOSITION.at(tokens, at) ? at + 1 : at;
        int length = documentLength(start);
        // An invoice can be paid, but one that is sent asks for money.
        boolean isSent =
                start == at && verb.equals("send") && !tokens.at(at - 1).endsClause();
        if (length == 0 || isSent) {
            return false;
        }
        at = start + length;
        return true;
    }

    private int documentLength(int index) {
        if (tokens.at(index).is(Kind.ID)) {
            return kind == PaymentKind.REFUND ? 1 : 0;
        }
        int named = THE_DOCUMENT.lengthAt(tokens, index);
        int label = Math.max(0, named - 1);
        if (Lexicon.DOCUMENT.at(tokens, index + label)
                && tokens.at(index + label + 1).is(CardNumbers.MASK)) {
            return label + 2;
        }
        return Math.max(named, label + References.lengthAt(tokens, index + label));
    }

    private boolean purpose() {
        if (!skip(Purposes.OPENER)) {
            return false;
        }
        int start = at;
        at = NounPhrases.purposeEnd(tokens, start);
        if (at > start && Purposes.isBeneficiary(tokens, start, at)) {
            likelyName = start;
        }
        while (at > start && Purposes.continuesAt(tokens, at, parties.payee() != null)) {
            at = NounPhrases.purposeEnd(tokens, at + 1);
        }
        leftOver |= at == start && tokens.at(at).endsClause();
        IntStream.range(start, at).forEach(purposes::add);
        return true;
    }

    private boolean source() {
        int length = Lexicon.SOURCE.lengthAt(tokens, at);
        if (tokens.at(at).is("with")) {
            int end = NounPhrases.partyEnd(tokens, at + 1);
            length = OWN.at(tokens, at + 1) || Lexicon.ACCOUNT.within(tokens, at + 1, end) ? 1 : 0;
        }
        if (length > 0 && kind == PaymentKind.REFUND && nounEnd(at + length) > 0) {
            at += length;
            return true;
        }
        return length > 0 && party(at + length, true);
    }

    /** The "to" of "use my savings to send $5", and prepositions that lead to the amount. */
    private boolean infinitive() {
        boolean continues =
                tokens.at(at).is("to") && Lexicon.VERB.at(tokens, at + 1) && (framed || parties.source() != null);
        boolean toAmount = (tokens.at(at).is("in") || tokens.at(at).is("with"))
                && Lexicon.AMOUNT_NOUN.within(tokens, at + 1, at + 3);
        at += continues || toAmount ? 1 : 0;
        return continues || toAmount;
    }

    private boolean destination() {
        int start = at + Lexicon.DESTINATION.lengthAt(tokens, at);
        if (start == at) {
            return tokens.at(at - 1).is(Kind.AMOUNT) && tokens.at(at + 1).is("way") && party(at, false);
        }
        int first = NounPhrases.partyEnd(tokens, start);
        if (tokens.at(at).is("between") && first > start && tokens.at(first).is("and")) {
            at = NounPhrases.partyEnd(tokens, first + 1);
            parties.addDestination(tokens, start, at);
            return true;
        }
        boolean isVerb = Lexicon.VERB.at(tokens, start) && !tokens.at(start).isCapitalised();
        return !isVerb && party(start, verb.equals("charge"));
    }

    private boolean party(int start, boolean isSource) {
        int end = NounPhrases.partyEnd(tokens, start);
        if (end == start) {
            return false;
        }
        if (isSource) {
            parties.addSource(tokens, start, end);
        } else {
            parties.addDestination(tokens, start, end);
        }
        at = end;
        return true;
    }

    /** A word that fits nowhere may still be a payee, which a model must then not drop. */
    private void leaveOver() {
        Token token = tokens.at(at);
        Token previous = tokens.at(at - 1);
        boolean name = token.isCapitalised() && !token.word().matches("i|i'.*");
        int link = BEFORE_NOUN.at(tokens, at - 1) ? at - 2 : at - 1;
        boolean followsPayee = parties.endsAt(link);
        boolean joined = tokens.at(link).is("and") || tokens.at(link).is("or");
        boolean listed = joined
                ? name || followsPayee || link < at - 1 || tokens.at(at + 1).is("for")
                : previous.is(",")
                        && (name || (followsPayee && tokens.at(at + 1).endsClause()));
        severalOrders |= listed && parties.payee() != null;
        boolean opensSentence = previous.endsClause() && !previous.is(",");
        boolean addressed = name && !opensSentence;
        if (likelyName < 0 && (addressed || token.isPlaceholder())) {
            likelyName = at;
        }
        if (Lexicon.isUnknown(tokens, at)) {
            strayWords.add(token.text());
        }
        leftOver = true;
        unread.add(at++);
    }

    private boolean skip(Phrases phrases) {
        int length = phrases.lengthAt(tokens, at);
        at += length;
        return length > 0;
    }
}
