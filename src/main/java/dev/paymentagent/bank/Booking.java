package dev.paymentagent.bank;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One booked movement on a statement: an entry, or one of the transactions that an entry lists.
 *
 * @param amount null if it is not known, or if the entry contradicts itself
 * @param day the booking date as it is written. It may be empty
 * @param entry tells it from other bookings of its day, and begins with the kind of its report. A statement has a whole day, and needs
 *     no more than that. A notification may have only a part, so its entry's reference follows
 * @param reference its end-to-end id, if it has a usable one
 * @param fileId our file, if it names one
 * @param payments how many payments it is the total of, if it says
 * @param iban the other party's
 * @param text its remittance and other free text
 * @param reason why it was returned
 */
record Booking(
        Kind kind,
        @Nullable BigDecimal amount,
        String currency,
        String day,
        String entry,
        @Nullable String reference,
        @Nullable String fileId,
        @Nullable Integer payments,
        @Nullable String iban,
        String text,
        @Nullable String reason) {

    enum Kind {
        DEBIT,
        /** A credit that undoes a payment. */
        RETURN,
        /** Any other credit, or a debit that undoes a credit. */
        OTHER
    }

    @Nullable
    String paymentId() {
        return reference == null ? null : SepaIds.find("pay", reference);
    }

    /** Null unless it is a whole number of euro cents. */
    @Nullable
    Long cents() {
        return amount == null
                        || !currency.equals("EUR")
                        || amount.stripTrailingZeros().scale() > 2
                ? null
                : amount.movePointRight(2).longValueExact();
    }
}
