package dev.paymentagent.bank;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.Money;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Payment files, and which payments each one lists. Call the writes in a transaction. */
@Repository
class BankFileRepository {
    private static final String SELECT = """
            select id, iban, payments, total_minor, created_at, created_by, reported_at, withdrawn_by, withdrawn_reason, withdrawn_at
            from bank_files""";

    private final JdbcClient jdbc;
    private final Locks locks;

    BankFileRepository(JdbcClient jdbc, Locks locks) {
        this.jdbc = jdbc;
        this.locks = locks;
    }

    /** Exports, withdrawals and imports take this lock first, so they happen one after another on all replicas. */
    void lock() {
        locks.exclusive("bank");
    }

    void insert(BankFile file, byte[] content, List<Payment> payments, Instant overdueAt) {
        new Columns()
                .with("id", file.id())
                .with("iban", file.iban())
                .with("payments", file.count())
                .with("total_minor", file.total().minorUnits())
                .with("created_at", file.createdAt())
                .with("created_by", file.createdBy())
                .with("overdue_at", overdueAt)
                .with("content", new SqlParameterValue(Types.BINARY, content))
                .insertInto(jdbc, "bank_files", "")
                .update();
        payments.forEach(payment -> jdbc.sql("insert into bank_file_payments (file_id, payment_id) values (?, ?)")
                .params(file.id(), payment.id())
                .update());
    }

    void withdraw(String id, Payment.Review withdrawal) {
        jdbc.sql(
                        "update bank_files set withdrawn_by = ?, withdrawn_reason = ?, withdrawn_at = ?, overdue_at = null where id = ?")
                .param(withdrawal.by())
                .param(withdrawal.reason())
                .params(withdrawal.at().toEpochMilli(), id)
                .update();
    }

    /** Returns true the first time. */
    boolean markReported(String id, Instant now) {
        return jdbc.sql("update bank_files set reported_at = ? where id = ? and reported_at is null")
                        .params(now.toEpochMilli(), id)
                        .update()
                == 1;
    }

    void endWatch(String id) {
        jdbc.sql("update bank_files set overdue_at = null where id = ?")
                .param(id)
                .update();
    }

    Optional<BankFile> find(@Nullable String id) {
        return id == null
                ? Optional.empty()
                : select(new Where().and("id = ?", id), 1).stream().findFirst();
    }

    List<BankFile> newest(@Nullable String before, int limit) {
        return select(new Where().and("id < ?", before), limit);
    }

    List<BankFile> overdue(Instant now) {
        return select(new Where().and("overdue_at <= ?", now), 10);
    }

    List<BankFile> listing(String paymentId) {
        return select(
                new Where().and("id in (select file_id from bank_file_payments where payment_id = ?)", paymentId), 100);
    }

    /** Every account that a file has debited. */
    List<String> ibans() {
        return jdbc.sql("select distinct iban from bank_files")
                .query((row, n) -> row.getString(1))
                .list();
    }

    byte[] content(String id) {
        return jdbc.sql("select content from bank_files where id = ?")
                .param(id)
                .query((row, n) -> row.getBytes(1))
                .single();
    }

    private List<BankFile> select(Where where, int limit) {
        return where.select(jdbc, SELECT, "order by id desc limit " + limit)
                .query((row, n) -> new BankFile(
                        row.getString("id"),
                        row.getString("iban"),
                        row.getInt("payments"),
                        Money.ofMinor(row.getLong("total_minor"), BankAccount.EURO),
                        Rows.instant(row, "created_at"),
                        row.getString("created_by"),
                        Rows.instantOrNull(row, "reported_at"),
                        row.getString("withdrawn_by") == null
                                ? null
                                : new Payment.Review(
                                        row.getString("withdrawn_by"),
                                        row.getString("withdrawn_reason"),
                                        Rows.instant(row, "withdrawn_at"))))
                .list();
    }
}
