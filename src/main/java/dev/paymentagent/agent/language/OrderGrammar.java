package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import dev.paymentagent.payment.PaymentKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads a text from left to right as a sequence of these parts, in any order. The text is understood if it has an
 * order verb, and every word belongs to some part.
 *
 * <pre>
 * order verb  = verb [payee] | verb noun                        "pay Dana", "make a payment"
 * destination = (to | into | on | with ...) phrase
 * source      = (from | using | via ...) phrase
 * purpose     = for phrase
 * other       = amount | reference | payment id | noun | filler | punctuation
 * </pre>
 */
final class OrderGrammar {

    private static final Phrases PUNCTUATION = new Phrases("<stop>|-|(|)|<amount>");
    private static final Phrases BEFORE_NOUN = new Phrases("<amount>|a|an|the|my|your|this|that");
    private static final Phrases AFTER_NOUN = new Phrases("of|is, will|should be");
    private static final Phrases CONJUNCTION = new Phrases("and|then|also");
    private static final Phrases SAME_MONEY = new Phrases("it|this|that|them|him|her|to|from, the money");
    private static final Phrases NAME_OR_WORD = new Phrases("an|my|so|total <amount>");
    private static final Phrases TAKE_IT_FROM = new Phrases("take it from|out, take the money from|out");
    private static final Phrases SHARE = new Phrases("half|part of|<edge>|<stop>|<id>");
    private static final Phrases OWN = new Phrases("my|our");
    private static final Phrases THE_DOCUMENT = new Phrases("the|this|that|my invoice|order, invoice|order");

    private final Tokens tokens;
    private final PaymentKind kind;
    private final PayeeCollector payees = new PayeeCollector();
    private final Set<String> sources = new LinkedHashSet<>();
    private final Set<Integer> purposes = new HashSet<>();
    private final Set<Integer> verbs = new HashSet<>();
    private final Set<Integer> unparsed = new HashSet<>();
    private final List<String> strayWords = new ArrayList<>();
    private int at;
    private int verbEnd;
    private boolean severalOrders;
    private boolean hasVerb;
    private boolean needsPayee;
    private boolean hasUnparsed;
    private String verb = "";
    private int likelyName = -1;

    private OrderGrammar(Tokens tokens, PaymentKind kind) {
        this.tokens = tokens;
        this.kind = kind;
    }

    /** @param tokens with each amount merged into one token */
    static ParsedOrder read(Tokens tokens, PaymentKind kind) {
        return new OrderGrammar(tokens, kind).read();
    }

    private ParsedOrder read() {
        while (at < tokens.size()) {
            if (!part()) {
                skipUnparsed();
            }
        }
        if (likelyName >= 0 && (payees.payee() == null || (hasUnparsed && payees.isOnlyPronoun()))) {
            payees.add(tokens, likelyName, Math.max(likelyName + 1, NounPhrases.partyEnd(tokens, likelyName)));
        }
        boolean understood = hasVerb && !hasUnparsed && !(needsPayee && payees.payee() == null);
        return new ParsedOrder(
                understood,
                payees.payee(),
                severalOrders || payees.several(),
                sources.isEmpty() ? null : String.join(", ", sources),
                purposes,
                verbs,
                unparsed,
                List.copyOf(strayWords));
    }

    private boolean part() {
        return skip(Lexicon.FILLER)
                || skip(Lexicon.BEFORE_VERB)
                || orderVerb()
                || noun()
                || reference()
                || skip(PUNCTUATION)
                || purpose()
                || source()
                || skip(Lexicon.MONEY)
                || infinitive()
                || destination();
    }

    private boolean orderVerb() {
        if (Lexicon.PASSIVE_ORDER.at(tokens, at)) {
            needsPayee = true;
            acceptVerb("pay", at + Lexicon.PASSIVE_ORDER.lengthAt(tokens, at));
            return true;
        }
        int nounEnd = Lexicon.VERB_BEFORE_NOUN.at(tokens, at) ? nounEnd(at + 1) : 0;
        if (nounEnd > 0) {
            acceptVerb(tokens.at(nounEnd - 1).word(), nounEnd);
            return true;
        }
        // "A $50 transfer" and "transfer of $50" name a payment without ordering one.
        boolean named = BEFORE_NOUN.at(tokens, at - 1) || AFTER_NOUN.at(tokens, at + 1);
        boolean misspelt = tokens.at(at).is("sent") && !tokens.at(at - 1).endsClause();
        if (!(Lexicon.VERB.at(tokens, at) || misspelt) || named) {
            return false;
        }
        needsPayee |= Lexicon.NEEDS_PAYEE.at(tokens, at) && !(hasVerb && TAKE_IT_FROM.at(tokens, at));
        acceptVerb(tokens.at(at).word(), at + 1);
        object();
        return true;
    }

    private void acceptVerb(String orderWord, int end) {
        if (verbEnd > 0) {
            // "Take $5 and send it to Dana" is one order, and "pay $5 and send Dana a payment" two.
            boolean added = CONJUNCTION.within(tokens, verbEnd, at) && !SAME_MONEY.at(tokens, at + 1);
            severalOrders |= added || refunds(verb) != refunds(orderWord);
        }
        verb = orderWord;
        verbs.add(at);
        // "Pay Dana back" could be a refund or a new payment.
        hasVerb |= (kind == PaymentKind.REFUND) == refunds(verb);
        at = end;
        verbEnd = end;
    }

    private static boolean refunds(String verb) {
        return verb.equals("refund") || verb.equals("reverse");
    }

    /** Reads the name right after a verb. It is the payee, except after "charge", where it is the payer. */
    private void object() {
        boolean isMoney = Lexicon.MONEY.at(tokens, at)
                && NounPhrases.partyEnd(tokens, at) <= at + Lexicon.MONEY.lengthAt(tokens, at);
        if (verb.equals("charge") && tokens.at(at).is("me")) {
            at++;
        } else if (NAME_OR_WORD.at(tokens, at)
                && tokens.at(at).isCapitalised()
                && !tokens.at(at).isUpperCase()) {
            payees.add(tokens, at, at + 1);
            at++;
        } else if (!isMoney
                && !SHARE.at(tokens, at)
                && nounEnd(at) == 0
                && !THE_DOCUMENT.at(tokens, at)
                && !Lexicon.SOURCE.at(tokens, at)) {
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
        // "Send invoice 7" asks for money, so there the invoice is not a reference.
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
        return Math.max(named, label + InvoiceReferences.lengthAt(tokens, index + label));
    }

    private boolean purpose() {
        if (!skip(PurposePhrases.OPENER)) {
            return false;
        }
        int start = at;
        at = NounPhrases.purposeEnd(tokens, start);
        if (at > start && PurposePhrases.isBeneficiary(tokens, start, at)) {
            likelyName = start;
        }
        while (at > start && PurposePhrases.continuesAt(tokens, at, payees.payee() != null)) {
            at = NounPhrases.purposeEnd(tokens, at + 1);
        }
        hasUnparsed |= at == start && tokens.at(at).endsClause();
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
                tokens.at(at).is("to") && Lexicon.VERB.at(tokens, at + 1) && (hasVerb || !sources.isEmpty());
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
            payees.add(tokens, start, at);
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
            sources.add(tokens.text(start, end));
        } else {
            payees.add(tokens, start, end);
        }
        at = end;
        return true;
    }

    /** Skips a word that belongs to no part. It is noted if it could be a payee, so that a model cannot ignore it. */
    private void skipUnparsed() {
        Token token = tokens.at(at);
        Token previous = tokens.at(at - 1);
        boolean name = token.isCapitalised() && !token.word().matches("i|i'.*");
        int link = BEFORE_NOUN.at(tokens, at - 1) ? at - 2 : at - 1;
        boolean followsPayee = payees.endsAt(link);
        boolean joined = tokens.at(link).is("and") || tokens.at(link).is("or");
        boolean listed = joined
                ? name || followsPayee || link < at - 1 || tokens.at(at + 1).is("for")
                : previous.is(",")
                        && (name || (followsPayee && tokens.at(at + 1).endsClause()));
        severalOrders |= listed && payees.payee() != null;
        boolean opensSentence = previous.endsClause() && !previous.is(",");
        boolean addressed = name && !opensSentence;
        if (likelyName < 0 && (addressed || token.isPlaceholder())) {
            likelyName = at;
        }
        if (Lexicon.isUnknown(tokens, at)) {
            strayWords.add(token.text());
        }
        hasUnparsed = true;
        unparsed.add(at++);
    }

    private boolean skip(Phrases phrases) {
        int length = phrases.lengthAt(tokens, at);
        at += length;
        return length > 0;
    }
}
