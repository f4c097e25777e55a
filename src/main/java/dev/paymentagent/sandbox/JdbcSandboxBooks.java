package dev.paymentagent.sandbox;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.store.Transactions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Books in the service's own database, so they survive a restart and replicas share them. */
public final class JdbcSandboxBooks implements SandboxBooks {

    private static final TypeReference<Map<String, String>> TAGS = new TypeReference<>() {};

    private final JdbcClient jdbc;
    private final Transactions transactions;

    public JdbcSandboxBooks(JdbcClient jdbc, Transactions transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    @Override
    public <T> T exclusively(int calls, Function<SandboxMode, T> work) {
        return transactions.write(() -> {
            // Even when it adds nothing, the update takes the row lock that makes replicas take turns.
            String mode = jdbc.sql("UPDATE sandbox_state SET calls = calls + ? RETURNING mode")
                    .param(calls)
                    .query(String.class)
                    .single();
            return work.apply(SandboxMode.valueOf(mode));
        });
    }

    @Override
    public Optional<SandboxEntry> find(String id) {
        return jdbc.sql("SELECT * FROM sandbox_entries WHERE id = ?")
                .param(id)
                .query((row, number) -> entry(row))
                .optional();
    }

    @Override
    public void save(SandboxEntry entry) {
        Movement movement = entry.movement();
        jdbc.sql("""
                INSERT INTO sandbox_entries (id, payment_id, kind, amount_minor, currency, customer, payment_method,
                                             destination, charge_id, tags, state, code, created_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET state = excluded.state, code = excluded.code
                """)
                .param(entry.id())
                .param(movement.id())
                .param(movement.kind().name())
                .param(movement.money().minorUnits())
                .param(movement.money().currency().getCurrencyCode())
                .param(movement.payer().customer())
                .param(movement.payer().paymentMethod())
                .param(movement.destination())
                .param(movement.chargeProviderId())
                .param(JsonMapper.shared().writeValueAsString(movement.tags()))
                .param(entry.state().name())
                .param(entry.code())
                .param(entry.createdAt().toEpochMilli())
                .update();
    }

    @Override
    public long refundedMinorUnits(String chargeId) {
        return jdbc.sql(
                        "SELECT COALESCE(SUM(amount_minor), 0) FROM sandbox_entries WHERE charge_id = ? AND state = 'PAID'")
                .param(chargeId)
                .query(Long.class)
                .single();
    }

    @Override
    public List<SandboxEntry> createdBetween(Instant from, Instant to) {
        return jdbc.sql(
                        "SELECT * FROM sandbox_entries WHERE created_at >= ? AND created_at < ? ORDER BY created_at, id")
                .params(from.toEpochMilli(), to.toEpochMilli())
                .query((row, number) -> entry(row))
                .list();
    }

    @Override
    public void switchTo(SandboxMode mode) {
        transactions.run(() ->
                jdbc.sql("UPDATE sandbox_state SET mode = ?").param(mode.name()).update());
    }

    @Override
    public SandboxStatus status() {
        return jdbc.sql("""
                SELECT mode, calls,
                       (SELECT COUNT(*) FROM sandbox_entries WHERE kind = 'CHARGE' AND state = 'PAID') AS charges,
                       (SELECT COUNT(*) FROM sandbox_entries WHERE kind = 'REFUND' AND state = 'PAID') AS refunds
                FROM sandbox_state
                """)
                .query((row, number) -> new SandboxStatus(
                        SandboxMode.valueOf(row.getString("mode")),
                        row.getLong("calls"),
                        row.getLong("charges"),
                        row.getLong("refunds")))
                .single();
    }

    private static SandboxEntry entry(ResultSet row) throws SQLException {
        Movement movement = new Movement(
                row.getString("payment_id"),
                PaymentKind.valueOf(row.getString("kind")),
                Money.ofMinor(row.getLong("amount_minor"), Money.currency(row.getString("currency"))),
                new Payer(row.getString("customer"), row.getString("payment_method")),
                row.getString("destination"),
                row.getString("id"),
                row.getString("charge_id"),
                JsonMapper.shared().readValue(row.getString("tags"), TAGS));
        return new SandboxEntry(
                movement,
                Kind.valueOf(row.getString("state")),
                row.getString("code"),
                Instant.ofEpochMilli(row.getLong("created_at")));
    }
}
