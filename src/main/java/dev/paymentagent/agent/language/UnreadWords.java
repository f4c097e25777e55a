package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import dev.paymentagent.payment.PaymentKind;
import java.util.stream.IntStream;

/**
 * Judges the words that the grammar could not place. A model may read past them, unless they could change the amount or
 * the direction of the money. Code could then not check the model, however plausible its answer.
 */
final class UnreadWords {

    private static final String TAXES = "tax|taxes|vat|gst|hst|tva|mwst|iva|btw";
    private static final Phrases TAX = new Phrases(TAXES);
    private static final Phrases BEFORE_TAX = new Phrases(
            "ht, ex|excl|exc|excluding|exclusive|without|net|pre|zzgl|+ .? of? sales? " + TAXES + ", ex-vat|pre-tax");
    private static final Phrases INCLUDED = new Phrases("incl|inc|including|includes|inkl");
    private static final Phrases OWED = new Phrases("bill|invoice|tab|debt|fee");

    private final Tokens tokens;
    private final Parse order;
    /** The index of the text's one amount, or -1. */
    private final int amount;

    UnreadWords(Tokens tokens, Parse order) {
        this.tokens = tokens;
        this.order = order;
        this.amount = IntStream.range(0, tokens.size())
                .filter(i -> tokens.at(i).is(Kind.AMOUNT))
                .findFirst()
                .orElse(-1);
    }

    /** This counts wherever it stands, even inside a purpose, whose words are otherwise free. */
    static boolean leaveTaxOut(Tokens tokens) {
        return BEFORE_TAX.in(tokens);
    }

    Doubt doubt(PaymentKind kind) {
        if (amount < 0) {
            return Doubt.NOT_UNDERSTOOD;
        }
        if (kind == PaymentKind.CHARGE && !saysToPay()) {
            return Doubt.UNKNOWN_DIRECTION;
        }
        return qualifiesAmount() ? Doubt.QUALIFIED_AMOUNT : Doubt.NOT_UNDERSTOOD;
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

    /** "At $40" is a rate, "2 L" is 200,000, and "£100 ex VAT" is not what is owed. */
    private boolean qualifiesAmount() {
        int after = tokens.at(amount + 1).is("(") ? amount + 2 : amount + 1;
        boolean follows =
                isUnknown(after) && !Surroundings.FOREIGN_PREPOSITION.at(tokens, after) && !INCLUDED.at(tokens, after);
        boolean taxApart = order.unread().stream().anyMatch(i -> TAX.at(tokens, i)) && !INCLUDED.in(tokens);
        boolean isPayee = order.payee() != null
                && order.payee().endsWith(tokens.at(amount - 1).text());
        boolean isVerb = tokens.at(amount - 2).is(Kind.EDGE);
        boolean precedes = (isUnknown(amount - 1) && !isPayee && !isVerb)
                || tokens.at(amount - 1).is("@");
        boolean quantity = order.unread().stream()
                .anyMatch(i -> i < amount && tokens.at(i).isNumeric() && !BareNumbers.isLabelled(tokens, i));
        return precedes || follows || quantity || taxApart;
    }

    private boolean isPayingVerb(int index) {
        return order.frames().contains(index) || (order.unread().contains(index) && Lexicon.PAYING.at(tokens, index));
    }

    private boolean isUnknown(int index) {
        return order.unread().contains(index)
                && Lexicon.isUnknown(tokens, index)
                && !tokens.at(index).isName();
    }
}
