package dev.paymentagent.ledger;

import dev.paymentagent.database.Where;
import dev.paymentagent.payment.PaymentStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads the payments that go by bank. */
@Repository
public class BankPaymentRepository {
    private final JdbcClient jdbc;
    private final PaymentRepository payments;

    BankPaymentRepository(JdbcClient jdbc, PaymentRepository payments) {
        this.jdbc = jdbc;
        this.payments = payments;
    }

    /** Oldest first. Those that are flagged come last, so that they cannot keep the others from being read. */
    public List<Payment> queued(int limit) {
        return payments.select(
                with(PaymentStatus.PENDING).andIf(true, "bank_file is null"), "order by flagged, id limit " + limit);
    }

    /** A caller's queued payments that are not flagged. */
    public List<Payment> queuedBy(String caller, int limit) {
        return payments.newest(
                with(PaymentStatus.PENDING).and("bank_file is null and flagged = 0 and caller = ?", caller), limit);
    }

    public Optional<Payment> nextScheduled(Instant now) {
        return payments.select(with(PaymentStatus.SCHEDULED).and("due_at <= ?", now), "limit 1").stream()
                .findFirst();
    }

    /** Every payment that the file lists, even if the file was withdrawn. */
    public List<Payment> listedIn(String fileId) {
        return payments.select(
                new Where().and("id in (select payment_id from bank_file_payments where file_id = ?)", fileId),
                "order by id");
    }

    /** In cents. */
    public Set<Long> unpaidAmounts() {
        return Set.copyOf(jdbc.sql(
                        "select distinct amount_minor from payments where holder is not null and status in ('pending', 'declined')")
                .query((row, n) -> row.getLong(1))
                .list());
    }

    /** The payments within a range of cents that the bank may have been given.
     *
     * @param iban null for any payee
     */
    public List<Payment> sentLike(PaymentStatus status, long from, long upTo, @Nullable String iban, int limit) {
        return payments.newest(
                with(status)
                        .andAll("amount_minor between ? and ?", List.of(from, upTo))
                        .and("destination = ?", iban)
                        .andIf(
                                true,
                                "(flagged = 1 or exists (select 1 from bank_file_payments where payment_id = payments.id))"),
                limit);
    }

    /** Those that have a final status which a report has put in doubt. A return is flagged too, but is not in doubt. */
    public List<Payment> endedInDoubt(int limit) {
        return payments.newest(
                new Where()
                        .andIf(
                                true,
                                "flagged = 1 and holder is not null and settled_at is not null and flag_reason not in ('returned', 'payee_changed')"),
                limit);
    }

    /** Those that may have gone to the bank between a backup and its restore, and that nobody has looked at since. */
    List<Payment> unreviewedSince(Instant restoredAt, int limit) {
        long at = restoredAt.toEpochMilli();
        return payments.newest(new Where().andAll("""
                holder is not null and flagged = 0 and coalesce(resolved_at, 0) < ? and bank_accepted = 0
                and (status in ('pending', 'awaiting_approval') or (status = 'cancelled' and code = 'expired' and settled_at >= ?))""", List.of(at, at)), limit);
    }

    private static Where with(PaymentStatus status) {
        return new Where().and("holder is not null and status = ?", status);
    }
}
