package dev.paymentagent.bank;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.Money;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A payment file. Its bytes never change once it is stored.
 *
 * @param iban the company's account that it debits
 * @param reportedAt when a report first showed that the bank has it
 */
public record BankFile(
        String id,
        String iban,
        int count,
        Money total,
        Instant createdAt,
        String createdBy,
        @Nullable Instant reportedAt,
        Payment.@Nullable Review withdrawal) {

    static Money totalOf(List<Payment> payments) {
        return Money.ofMinor(
                payments.stream()
                        .mapToLong(payment -> payment.terms().money().minorUnits())
                        .sum(),
                BankAccount.EURO);
    }

    /** Whether this file is the one that may pay the payment. */
    boolean carries(Payment payment) {
        return payment.export() != null && payment.export().fileId().equals(id);
    }
}
