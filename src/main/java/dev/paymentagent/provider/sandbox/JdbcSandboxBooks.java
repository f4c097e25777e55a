package dev.paymentagent.provider.sandbox;

import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderDispute;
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

/** Stores the sandbox in the service's database, so that it survives a restart and replicas share it. */
public final class JdbcSandboxBooks implements SandboxBooks {

    private static final TypeReference<Map<String, String>> TAGS = new TypeReference<>() {};

    private static final int SLOTS = 64;

    private final JdbcClient jdbc;
    private final Transactions transactions;

    public JdbcSandboxBooks(JdbcClient jdbc, Transactions transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    @Override
    public <T> T exclusively(String chargeId, int calls, Function<SandboxMode, T> work) {
        return transactions.write(() -> {
            // The update locks the row even if it adds 0, so calls about one charge run one at a time on all replicas.
            SandboxMode mode = jdbc.sql("""
          insert into sandbox_calls (slot, calls) values (?, ?)
          on conflict (slot) do update set calls = sandbox_calls.calls + excluded.calls
          returning (select mode from sandbox_state) as mode""")
                    .params(Math.floorMod(chargeId.hashCode(), SLOTS), calls)
                    .query((row, number) -> Rows.constant(row, "mode", SandboxMode.class))
                    .single();
            return work.apply(mode);
        });
    }

    @Override
    public Optional<SandboxEntry> find(String id) {
        return jdbc.sql("select * from sandbox_entries where id = ?")
                .param(id)
                .query((row, number) -> entry(row))
                .optional();
    }

    @Override
    public void save(SandboxEntry entry) {
        Movement movement = entry.movement();
        jdbc.sql("""
                insert into sandbox_entries (id, payment_id, kind, amount_minor, currency, customer, payment_method,
                                             destination, charge_id, tags, state, code, created_at)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (id) do update set state = excluded.state, code = excluded.code
                """)
                .params(entry.id(), movement.id(), EnumNames.of(movement.kind()))
                .params(
                        movement.money().minorUnits(),
                        movement.money().currency().getCurrencyCode())
                .params(movement.payer().customer(), movement.payer().paymentMethod())
                .param(movement.destination())
                .param(movement.chargeProviderId())
                .params(JsonMapper.shared().writeValueAsString(movement.tags()), EnumNames.of(entry.state()))
                .param(entry.code())
                .param(entry.createdAt().toEpochMilli())
                .update();
    }

    @Override
    public List<SandboxEntry> refundsOf(String chargeId) {
        return jdbc.sql("select * from sandbox_entries where charge_id = ? order by created_at, id")
                .param(chargeId)
                .query((row, number) -> entry(row))
                .list();
    }

    @Override
    public List<SandboxEntry> outsideCharges() {
        return jdbc.sql(
                        "select * from sandbox_entries where payment_id = 'outside' and kind = 'charge' order by created_at desc limit 1000")
                .query((row, number) -> entry(row))
                .list();
    }

    @Override
    public void save(ProviderDispute dispute) {
        jdbc.sql("""
                insert into sandbox_disputes (id, charge_id, status, amount_minor, currency, reason, created_at)
                values (?, ?, ?, ?, ?, ?, ?) on conflict (id) do update set status = excluded.status""")
                .param(dispute.providerId())
                .param(dispute.chargeProviderId())
                .params(
                        EnumNames.of(dispute.status()),
                        dispute.money().minorUnits(),
                        dispute.money().currency().getCurrencyCode())
                .params(dispute.reason(), dispute.createdAt().toEpochMilli())
                .update();
    }

    @Override
    public List<ProviderDispute> disputes() {
        return jdbc.sql("select * from sandbox_disputes order by created_at, id")
                .query((row, number) -> new ProviderDispute(
                        row.getString("id"),
                        row.getString("charge_id"),
                        Rows.constant(row, "status", DisputeStatus.class),
                        money(row),
                        row.getString("reason"),
                        Rows.instant(row, "created_at")))
                .list();
    }

    private static Money money(ResultSet row) throws SQLException {
        return Money.ofMinor(row.getLong("amount_minor"), Money.currency(row.getString("currency")));
    }

    @Override
    public List<SandboxEntry> createdBetween(Instant from, Instant to) {
        return jdbc.sql(
                        "select * from sandbox_entries where created_at >= ? and created_at < ? order by created_at, id")
                .params(from.toEpochMilli(), to.toEpochMilli())
                .query((row, number) -> entry(row))
                .list();
    }

    @Override
    public void switchTo(SandboxMode mode) {
        transactions.run(() -> jdbc.sql("update sandbox_state set mode = ?")
                .param(EnumNames.of(mode))
                .update());
    }

    @Override
    public SandboxStatus status() {
        return jdbc.sql("""
                select mode, (select coalesce(sum(calls), 0) from sandbox_calls) as calls,
                       (select count(*) from sandbox_entries where kind = 'charge' and state = 'paid') as charges,
                       (select count(*) from sandbox_entries where kind = 'refund' and state = 'paid') as refunds
                from sandbox_state
                """)
                .query((row, number) -> new SandboxStatus(
                        Rows.constant(row, "mode", SandboxMode.class),
                        row.getLong("calls"),
                        row.getLong("charges"),
                        row.getLong("refunds")))
                .single();
    }

    private static SandboxEntry entry(ResultSet row) throws SQLException {
        Movement movement = new Movement(
                row.getString("payment_id"),
                Rows.constant(row, "kind", PaymentKind.class),
                money(row),
                new Payer(row.getString("customer"), row.getString("payment_method")),
                row.getString("destination"),
                row.getString("id"),
                row.getString("charge_id"),
                JsonMapper.shared().readValue(row.getString("tags"), TAGS));
        return new SandboxEntry(
                movement,
                Rows.constant(row, "state", Kind.class),
                row.getString("code"),
                Rows.instant(row, "created_at"));
    }
}
