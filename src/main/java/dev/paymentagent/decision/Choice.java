package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Sha256;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A complete order that the caller can confirm. It is frozen with the payee's account as it was when it was offered.
 *
 * @param evidence the words that it rests on
 * @param payAt null if it is to be paid now
 * @param customer who is charged, or gets the refund
 */
public record Choice(
        String id,
        Intent intent,
        String evidence,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant payAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String customer) {

    /** The id comes from the order, so an id that is sent to the wrong question cannot select a different order. */
    public static Choice of(Intent intent, String evidence, @Nullable String customer) {
        return new Choice("choice_" + Sha256.of(intent.describe()).substring(0, 12), intent, evidence, null, customer);
    }

    public Choice at(Instant time) {
        return new Choice(
                "choice_" + Sha256.of(intent.describe() + " at " + time).substring(0, 12),
                intent,
                evidence,
                time,
                customer);
    }
}
