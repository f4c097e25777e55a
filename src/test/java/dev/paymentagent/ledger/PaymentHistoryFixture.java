package dev.paymentagent.ledger;

import dev.paymentagent.language.SearchText;
import dev.paymentagent.payment.Ids;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** A long history with one payment a minute. Its oldest payments are the same however long it is, and have the rare values. */
public final class PaymentHistoryFixture {

    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

    static final List<String> QUERIES = List.of(
            "from=2024-01-02",
            "from=2030-01-01",
            "to=2024-01-02",
            "from=2024-01-01T10:00:00Z&to=2024-01-01T10:05:00Z",
            "settled_from=2030-01-01",
            "settled_to=2024-01-02",
            "settled_from=2024-01-01T10:00:00Z&settled_to=2024-01-01T10:05:00Z",
            "caller=busy",
            "caller=quiet",
            "caller=nobody",
            "payee=dana",
            "payee=rare",
            "payee=nobody",
            "customer=cus_busy",
            "customer=cus_rare",
            "customer=cus_nobody",
            "kind=charge",
            "kind=refund",
            "refund_of=" + idOf(4),
            "invoice_number=INV-3",
            "invoice_number=none",
            "amount=1",
            "amount=7.77",
            "amount=9",
            "q=hosting",
            "q=unusual",
            "q=absent",
            "payee=rare&from=2024-01-01&to=2024-02-01",
            "kind=refund&to=2024-01-02");

    private PaymentHistoryFixture() {}

    public static void fill(Connection connection, int rows) throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement("""
        insert into payments (id, run_id, caller, kind, status, amount_minor, currency, payee, customer, payment_method,
            decided_by, created_at, settled_at, refund_of, invoice_number, memo, search_text, provider_id)
        values (?, ?, ?, ?, 'succeeded', ?, 'USD', ?, ?, 'pm', 'request', ?, ?, ?, ?, ?, ?, ?)""")) {
            for (int n = 0; n < rows; n++) {
                boolean rare = n < 5;
                boolean refund = n == 5 || n == 6;
                String memo = rare ? "An unusual matter" : "Hosting for site " + n;
                long at = timeOf(n).toEpochMilli();
                Object[] values = {
                    idOf(n),
                    "run" + idOf(n).substring(3),
                    n == 0 ? "quiet" : "busy",
                    refund ? "refund" : "charge",
                    rare ? 777 : 100,
                    rare ? "rare" : "dana",
                    rare ? "cus_rare" : "cus_busy",
                    at,
                    at + 500,
                    refund ? idOf(4) : null,
                    "INV-" + n,
                    memo,
                    SearchText.of("INV-" + n, memo),
                    "sbx_" + n
                };
                for (int i = 0; i < values.length; i++) {
                    insert.setObject(i + 1, values[i]);
                }
                insert.addBatch();
                if (n % 5000 == 4999) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
        connection.setAutoCommit(true);
    }

    private static Instant timeOf(int n) {
        return START.plusSeconds(60L * n);
    }

    private static String idOf(int n) {
        return Ids.derived("pay", timeOf(n), String.valueOf(n));
    }
}
