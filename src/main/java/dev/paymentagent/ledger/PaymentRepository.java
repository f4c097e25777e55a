package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.database.Rows;
import dev.paymentagent.support.database.Where;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads payments. */
@Repository
public class PaymentRepository {

    private static final String SELECT = """
            select payments.*, case when refunded_minor = 0 then 0 else (
                select coalesce(sum(refund.amount_minor), 0) from payments refund
                where refund.refund_of = payments.id and refund.status = 'pending') end as refund_pending_minor
            from payments""";

    /** Null fields do not filter. {@code before} is the id of the last payment of the previous page. */
    public record Filter(
            @Nullable String caller,
            @Nullable PaymentStatus status,
            @Nullable String reference,
            @Nullable Boolean flagged,
            @Nullable String before) {

        public Filter of(String owner) {
            return new Filter(owner, status, reference, flagged, before);
        }
    }

    private final JdbcClient jdbc;

    public PaymentRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Optional<Payment> find(String id) {
        return jdbc.sql(SELECT + " where id = ?")
                .param(id)
                .query(PaymentRepository::map)
                .optional();
    }

    public Payment get(String id) {
        return find(id).orElseThrow();
    }

    public List<Payment> list(Filter filter, int limit) {
        boolean flagged = Boolean.TRUE.equals(filter.flagged());
        return newest(
                of(filter.caller(), filter.status(), flagged || filter.reference() != null)
                        .and("reference_hash = ?", ReferenceRepository.hash(filter.reference()))
                        .andIf(filter.flagged() != null, flagged ? "flagged = 1" : "flagged = 0")
                        .and("id < ?", filter.before()),
                limit);
    }

    /** The look-up's payee may be any name that the directory knows. */
    public List<Payment> matching(String caller, Lookups.Payments lookup) {
        Supplier<Where> where = () -> of(caller, lookup.status(), lookup.reference() != null)
                .and("id = ?", lookup.paymentId())
                .and("kind = ?", lookup.kind())
                .and("reference_hash = ?", ReferenceRepository.hash(lookup.reference()));
        if (lookup.payee() == null) {
            return newest(where.get(), lookup.limit());
        }
        List<String> payees = jdbc.sql("select payee_id from payee_names where name_key = ?")
                .param(Names.key(lookup.payee()))
                .query((row, n) -> row.getString(1))
                .list();
        return newestAmong(
                payees, payee -> newest(where.get().and("payee = ?", payee), lookup.limit()), lookup.limit());
    }

    public List<Payment> matchingAmong(List<String> callers, Lookups.Payments lookup) {
        return newestAmong(callers, caller -> matching(caller, lookup), lookup.limit());
    }

    /** Merges one query for each caller or payee, because an index gives the newest first for only one at a time. */
    public static List<Payment> newestAmong(List<String> owners, Function<String, List<Payment>> query, int limit) {
        return owners.stream()
                .flatMap(owner -> query.apply(owner).stream())
                .sorted(Comparator.comparing(Payment::id).reversed())
                .limit(limit)
                .toList();
    }

    public List<Payment> dueForCheck(Instant now, int limit) {
        return jdbc.sql(SELECT + " where next_check_at <= ? order by next_check_at limit ?")
                .params(now.toEpochMilli(), limit)
                .query(PaymentRepository::map)
                .list();
    }

    public List<Payment> heldPast(Instant now, int limit) {
        return newest(
                of(null, PaymentStatus.AWAITING_APPROVAL, false).and("expires_at <= ?", now.toEpochMilli()), limit);
    }

    List<Payment> heldWithoutReminder(Instant expiringBy, int limit) {
        return newest(
                of(null, PaymentStatus.AWAITING_APPROVAL, false)
                        .andIf(true, "reminded_at is null")
                        .and("expires_at <= ?", expiringBy.toEpochMilli()),
                limit);
    }

    public Optional<Instant> oldestPendingSince() {
        return jdbc.sql("select coalesce(reviewed_at, created_at) as since from payments where status = 'pending'"
                        + " and status <> 'succeeded' order by since limit 1")
                .query((row, n) -> Rows.instant(row, "since"))
                .optional();
    }

    public long countFlagged() {
        return jdbc.sql("select count(*) from payments where flagged = 1")
                .query(Long.class)
                .single();
    }

    /**
     * @param narrowed whether another filter leaves only a few rows. SQLite cannot tell, so the wider indexes are then
     *     hidden from it behind an expression.
     */
    private static Where of(@Nullable String caller, @Nullable PaymentStatus status, boolean narrowed) {
        return narrowed
                ? new Where().and("caller || '' = ?", caller).and("status = ?", status)
                : new Where()
                        .and("caller = ?", caller)
                        .andStatus("status", status == null ? null : EnumNames.of(status));
    }

    private List<Payment> newest(Where where, int limit) {
        return where.select(jdbc, SELECT, "order by id desc limit " + limit)
                .query(PaymentRepository::map)
                .list();
    }

    private static Payment map(ResultSet row, int number) throws SQLException {
        PaymentTerms terms = terms(row);
        String countedOn = row.getString("counted_on");
        String holdReason = row.getString("hold_reason");
        String error = row.getString("provider_error");

        return new Payment(
                row.getString("id"),
                terms,
                Rows.constant(row, "status", PaymentStatus.class),
                Rows.instant(row, "created_at"),
                row.getString("similar_to"),
                row.getString("provider_id"),
                row.getString("code"),
                error == null ? null : Json.MAPPER.readValue(error, ProviderError.class),
                Money.ofMinor(row.getLong("refunded_minor"), terms.money().currency()),
                Money.ofMinor(row.getLong("refund_pending_minor"), terms.money().currency()),
                countedOn == null ? null : LocalDate.parse(countedOn),
                holdReason == null
                        ? null
                        : new Payment.Hold(
                                holdReason,
                                Rows.instant(row, "expires_at"),
                                Math.max(1, row.getInt("approvals_needed")),
                                review(row, "first_approved_by", "first_approval_reason", "first_approved_at")),
                review(row, "reviewed_by", "review_reason", "reviewed_at"),
                review(row, "resolved_by", "resolve_reason", "resolved_at"),
                new Payment.Tracking(
                        Rows.instantOrNull(row, "sent_at"),
                        Rows.instantOrNull(row, "attempt_until"),
                        row.getInt("checks"),
                        row.getInt("flagged") == 1,
                        row.getInt("version")));
    }

    private static Payment.@Nullable Review review(ResultSet row, String by, String reason, String at)
            throws SQLException {
        String name = row.getString(by);
        return name == null ? null : new Payment.Review(name, row.getString(reason), Rows.instant(row, at));
    }

    private static PaymentTerms terms(ResultSet row) throws SQLException {
        return new PaymentTerms(
                row.getString("run_id"),
                row.getString("caller"),
                Rows.constant(row, "kind", PaymentKind.class),
                Money.ofMinor(row.getLong("amount_minor"), Currency.getInstance(row.getString("currency"))),
                new Payer(
                        row.getString("customer"),
                        row.getString("payment_method"),
                        row.getString("payment_method_type"),
                        row.getString("mandate")),
                row.getString("payee"),
                row.getString("payee_name"),
                row.getString("destination"),
                row.getString("refund_of"),
                row.getString("charge_provider_id"),
                row.getString("reference"),
                row.getString("reference_hash"),
                row.getString("invoice_number"),
                row.getString("invoice_hash"),
                row.getString("memo"),
                IdempotencyKey.in(row),
                Rows.constant(row, "decided_by", DecidedBy.class));
    }
}
