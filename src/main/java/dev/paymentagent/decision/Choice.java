package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.payment.Sha256;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A complete order that the caller can confirm. It is frozen with the payee's account as it was when it was offered.
 *
 * @param evidence the words that it rests on
 * @param payAt null if it is to be paid now
 * @param customer who is charged, or gets the refund
 * @param payer who is charged, if the provider was asked for that
 * @param charge set if a search for charges found the one that is refunded
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Choice(
        String id,
        Intent intent,
        String evidence,
        @Nullable Instant payAt,
        @Nullable String customer,
        @Nullable Payer payer,
        @Nullable PaymentSummary charge) {
    /** The id comes from the order, so an id that is sent to the wrong question cannot select a different order. */
    public static Choice of(Intent intent, String evidence, @Nullable String customer) {
        return new Choice("", intent, evidence, null, customer, null, null).at(null);
    }

    /** @param time null for now */
    public Choice at(@Nullable Instant time) {
        String order = intent.describe()
                + (time == null ? "" : " at " + time)
                + (payer == null ? "" : " from " + payer.customer());
        return new Choice(
                "choice_" + Sha256.of(order).substring(0, 12), intent, evidence, time, customer, payer, charge);
    }

    Choice from(Payer chosen) {
        return new Choice(id, intent, evidence, payAt, chosen.customer(), chosen, charge).at(payAt);
    }

    Choice about(PaymentSummary refunded) {
        return new Choice(
                id, intent, evidence, payAt, refunded.customer(), payer, refunded.details() == null ? null : refunded);
    }
}
