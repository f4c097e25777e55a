package dev.paymentagent.language;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.paymentagent.payment.PaymentKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the grammar found in a text, as it is recorded with the run.
 *
 * @param kind REFUND if the text speaks of refunding, and otherwise CHARGE
 * @param reasonToAsk null when the text is one order to carry out now. A refund needs no amount for that
 * @param amount set if the text has exactly one amount, and that amount is unambiguous
 * @param payee the destination in the text's own words, such as "Dana", "account 2145" or "him". In a refund or a
 *     question, it is the payee of the earlier payment
 * @param source a source of funds that the text names, such as "my checking"
 * @param paymentIds our ids ({@code pay_...}) in the text, in lower case, and the provider's ids as they are written
 * @param reference an invoice or order number as it is written, such as "INV-7"
 * @param asksAboutPayments whether the text asks about the caller's payments
 * @param strayWords words that the grammar could not parse
 */
public record Reading(
        PaymentKind kind,
        @JsonProperty("doubt") @Nullable ReasonToAsk reasonToAsk,
        @Nullable Amount amount,
        @Nullable String payee,
        @Nullable String source,
        List<String> paymentIds,
        @Nullable String reference,
        boolean asksAboutPayments,
        List<String> strayWords) {}
