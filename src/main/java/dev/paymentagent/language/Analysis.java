package dev.paymentagent.language;

import dev.paymentagent.payment.PaymentKind;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that code finds in an instruction or an answer.
 *
 * @param question what to ask about the reading's reason to ask. Empty if it has none
 * @param kinds the directions that its verbs give. Empty if no word gives one
 * @param otherNumbers the numbers that code does not take for amounts, as it knows no currency beside them
 * @param codes the words that may be an order's number
 * @param day the words that say when to pay, if they were read whole
 * @param invoiceNumber set if the text gives exactly one, as in "for invoice INV-7"
 */
public record Analysis(
        Reading reading,
        String question,
        List<PaymentKind> kinds,
        List<AmountCandidate> amounts,
        List<AmountCandidate> otherNumbers,
        List<Calculations.Share> shares,
        List<String> codes,
        @Nullable String day,
        @Nullable String invoiceNumber,
        Set<Trait> traits) {

    public enum Trait {
        /** There is a verb, and every word belongs to a part of an order. */
        PARSED,
        /** It was parsed with words that count only if a model agrees. */
        LOOSE,
        /** A verb gives an order, and nothing plainly takes it back or only asks about it. */
        ORDERS,
        /** It refuses, reports, quotes or asks for money, and orders nothing else. */
        NO_ORDER,
        /** It only reports something, which may be a reason for a refund. */
        REPORTS,
        /** It seems to name a later time, which was not read. */
        LATER,
        /** It says to take money from someone, as in "charge Dana". */
        COLLECTS,
        HAS_PURPOSE,
        /** A month, or a name in small letters, follows "for", so it may be a purpose and not the payee. */
        FOR_SOMEONE,
        /** Words that were not read may name a payee. */
        MAY_NAME_SOMEONE,
        /** The payee's name may go on, as "Amazon" does in "Amazon Web Services". */
        NAME_GOES_ON,
        /** A currency is named apart from any amount. */
        NAMES_CURRENCY,
        IN_FULL,
        /** The payment itself is what its verb says to refund. */
        WHOLE_PAYMENT,
        /** It speaks of a part of the payment. */
        PART,
        /** It names a part of a purchase, such as its shipping or one of its items. */
        NAMED_PART,
        /** It speaks of a refund or of a double charge, and does not say that no refund is wanted. */
        ABOUT_REFUND,
        REFUSES_REFUND,
        /** Something may have to be kept back from the refund. */
        DEDUCTION,
        /** An amount in it is what to keep back. */
        DEDUCTS_AMOUNT
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether the grammar reads it as an order with nothing in it to ask about. */
    public boolean isWholeOrder() {
        return reading.reasonToAsk() == null && reading.source() == null;
    }
}
