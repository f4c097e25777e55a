package dev.paymentagent.agent.language;

import dev.paymentagent.payment.PaymentKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the grammar makes of a text. The rules reader acts on it, and the model's proposals are held against it.
 *
 * @param kind REFUND if the text speaks of refunding, else CHARGE. It was not read if the doubt is UNKNOWN_DIRECTION
 * @param doubt null when the text is one order to carry out now; a refund needs no amount for that
 * @param amount the text's one amount, if it has exactly one and that one is unambiguous
 * @param payee any destination the text states, in its own words: "Dana", "account 2145", "my savings", "him". On a
 *     refund or a question, whom the payment in question went to
 * @param source any source of funds the text states, such as "my checking"
 * @param paymentIds our payment ids ({@code pay_...}) in the text, lower-cased
 * @param reference an invoice or order number in the text, as written, such as "INV-7"
 * @param asksAboutPayments whether it asks about, or asks to list, the sender's payments; the doubt is then QUESTION
 * @param strayWords words that the grammar could not place, any of which might be a name
 */
public record Reading(
        PaymentKind kind,
        @Nullable Doubt doubt,
        @Nullable Amount amount,
        @Nullable String payee,
        @Nullable String source,
        List<String> paymentIds,
        @Nullable String reference,
        boolean asksAboutPayments,
        List<String> strayWords) {

    public Reading withDoubt(Doubt other) {
        return new Reading(kind, other, amount, payee, source, paymentIds, reference, asksAboutPayments, strayWords);
    }
}
