package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import dev.paymentagent.payment.PaymentKind;
import java.util.stream.IntStream;

/**
 * Judges the words that the grammar could not parse. A model may interpret them, unless they could change the amount or
 * the direction of the money. In that case code could not check the model's answer, so the caller is asked.
 *
 * @param amount the index of the text's one amount
 */
record UnparsedWords(Tokens tokens, ParsedOrder order, int amount) {

    private static final String TAXES = "tax|taxes|vat|gst|hst|tva|mwst|iva|btw";
    private static final Phrases TAX = new Phrases(TAXES);
    private static final Phrases BEFORE_TAX = new Phrases(
            "ht, ex|excl|exc|excluding|exclusive|without|net|pre|zzgl|+ .? of? sales? " + TAXES + ", ex-vat|pre-tax");
    private static final Phrases INCLUDED = new Phrases("incl|inc|including|includes|inkl");
    private static final Phrases OWED = new Phrases("bill|invoice|tab|debt|fee");

    /** Whether the text says that the amount is before tax. This counts even inside a purpose. */
    static boolean excludesTax(Tokens tokens) {
        return BEFORE_TAX.in(tokens);
    }

    static ReasonToAsk reasonToAsk(Tokens tokens, ParsedOrder order, PaymentKind kind) {
        int amount = tokens.all().stream().map(Token::kind).toList().indexOf(Kind.AMOUNT);
        if (amount < 0) {
            return ReasonToAsk.NOT_UNDERSTOOD;
        }
        UnparsedWords words = new UnparsedWords(tokens, order, amount);
        if (kind == PaymentKind.CHARGE && !words.saysToPay()) {
            return ReasonToAsk.UNKNOWN_DIRECTION;
        }
        return words.qualifiesAmount() ? ReasonToAsk.QUALIFIED_AMOUNT : ReasonToAsk.NOT_UNDERSTOOD;
    }

    /** An unknown word before the amount may be the verb, as in "credit $50", unless a paying verb is there too. */
    private boolean saysToPay() {
        int start = amount;
        while (!tokens.at(start - 1).endsClause()
                || tokens.at(start - 1).is(",")
                || tokens.at(start - 1).is(":")) {
            start--;
        }
        if (IntStream.range(start, amount).anyMatch(this::isPayingVerb)) {
            return true;
        }
        return IntStream.range(start, amount).noneMatch(this::isUnknown)
                && IntStream.range(0, tokens.size())
                        .anyMatch(i -> isPayingVerb(i) || Lexicon.NOUN.at(tokens, i) || OWED.at(tokens, i));
    }

    /** Whether an unparsed word may change the amount. For example, "@ $40" is a unit price, and "2 L" is 200,000 in India. */
    private boolean qualifiesAmount() {
        int after = tokens.at(amount + 1).is("(") ? amount + 2 : amount + 1;
        boolean follows =
                isUnknown(after) && !AmountContext.FOREIGN_PREPOSITION.at(tokens, after) && !INCLUDED.at(tokens, after);
        boolean taxApart = order.unparsed().stream().anyMatch(i -> TAX.at(tokens, i)) && !INCLUDED.in(tokens);
        boolean isPayee = order.payee() != null
                && order.payee().endsWith(tokens.at(amount - 1).text());
        boolean isVerb = tokens.at(amount - 2).is(Kind.EDGE);
        boolean precedes = (isUnknown(amount - 1) && !isPayee && !isVerb)
                || tokens.at(amount - 1).is("@");
        boolean quantity = order.unparsed().stream()
                .anyMatch(i -> i < amount && tokens.at(i).isNumeric() && !BareNumbers.isLabelled(tokens, i));
        return precedes || follows || quantity || taxApart;
    }

    private boolean isPayingVerb(int index) {
        return order.verbs().contains(index) || (order.unparsed().contains(index) && Lexicon.PAYING.at(tokens, index));
    }

    private boolean isUnknown(int index) {
        return order.unparsed().contains(index)
                && Lexicon.isUnknown(tokens, index)
                && !tokens.at(index).isName();
    }
}
