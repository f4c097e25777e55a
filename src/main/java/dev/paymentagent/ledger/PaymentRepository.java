package dev.paymentagent.ledger;

import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Sha256;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads payments. */
@Repository
public class PaymentRepository {

    /** @param oldestPending a bank payment does not count, nor one that the provider is working on */
    public record Unsettled(@Nullable Instant oldestPending, long flagged, long scheduled) {}

    private static final String SELECT = "select " + PaymentRows.COLUMNS + " from payments";

    private final JdbcClient jdbc;

    public PaymentRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Optional<Payment> find(String id) {
        return jdbc.sql(SELECT + " where id = ?")
                .param(id)
                .query(PaymentRows::map)
                .optional();
    }

    public Payment get(String id) {
        return find(id).orElseThrow();
    }

    /** The newest paid charges of these callers. An order is found by its number, or by the charge's reference. */
    public List<Payment> paidCharges(
            List<String> owners, @Nullable List<String> customers, @Nullable String order, int limit) {
        Where where = new Where()
                .andIf(true, "kind = 'charge' and status = 'succeeded' and holder is null")
                .andIn("customer", customers);
        if (order != null) {
            String bare = order.replaceFirst("^#", "");
            where.andAll("""
    id in (select id from payments where order_number is not null and lower(order_number) in (lower(?), lower(?))
    union all select id from payments where reference_hash in (?, ?))""", List.of(bare, "#" + bare, Sha256.of(bare), Sha256.of("#" + bare)));
        }
        // The expression keeps the database from reading all of a caller's payments through their index.
        return newest(where.andIn("caller || ''", owners), limit);
    }

    /** Takes our id, or the provider's. */
    public Optional<Payment> withEitherId(String id) {
        return find(id).or(() -> withProviderId(id));
    }

    /** The charge or the refund that has this id at the provider. */
    public Optional<Payment> withProviderId(String providerId) {
        return jdbc.sql(SELECT + " where provider_id = ? order by id desc limit 1")
                .param(providerId)
                .query(PaymentRows::map)
                .optional();
    }

    public List<Payment> dueForCheck(Instant now, int limit) {
        return jdbc.sql(SELECT + " where next_check_at <= ? order by next_check_at limit ?")
                .params(now.toEpochMilli(), limit)
                .query(PaymentRows::map)
                .list();
    }

    /** Pending payments that may be tried again without a new request: refunds, and those that may wait through an outage. */
    List<Payment> mayBeTriedAgain(int limit) {
        return newest(
                of(null, PaymentStatus.PENDING)
                        .and(
                                "(kind = 'refund' or send_by is not null) and holder is null and processing = 0 and flagged = ?",
                                0),
                limit);
    }

    public List<Payment> heldPast(Instant now, int limit) {
        return newest(of(null, PaymentStatus.AWAITING_APPROVAL).and("expires_at <= ?", now.toEpochMilli()), limit);
    }

    List<Payment> heldWithoutReminder(Instant expiringBy, int limit) {
        return newest(
                of(null, PaymentStatus.AWAITING_APPROVAL)
                        .andIf(true, "reminded_at is null")
                        .and("expires_at <= ?", expiringBy.toEpochMilli()),
                limit);
    }

    public Unsettled unsettled() {
        return jdbc.sql("""
                select (select min(counted_at) from payments where status = 'pending' and status <> 'succeeded' and processing = 0 and holder is null) as since,
                    (select count(*) from payments where flagged = 1) as flagged,
                    (select count(*) from payments where due_at is not null) as scheduled""")
                .query((row, n) -> new Unsettled(
                        Rows.instantOrNull(row, "since"), row.getLong("flagged"), row.getLong("scheduled")))
                .single();
    }

    /** When the oldest payment was due that may have been prepared at the provider, and has not been sent. */
    public Optional<Instant> oldestUnsentSince() {
        return jdbc.sql("""
        select coalesce(pay_at, created_at) as since from payments
        where status in ('pending', 'scheduled', 'awaiting_approval') and status <> 'succeeded' and sent_at is null and holder is null
        and (status <> 'awaiting_approval' or released_at is not null) order by since limit 1""").query((row, n) -> Rows.instant(row, "since")).optional();
    }

    /** The total of a token's payments that are paid or may still be. */
    long minorUnitsOf(String tokenId) {
        return jdbc.sql(
                        "select coalesce(sum(amount_minor), 0) from payments where token_id = ? and status not in ('declined', 'failed', 'cancelled')")
                .param(tokenId)
                .query(Long.class)
                .single();
    }

    /** The payments of one batch count as one. */
    long countHeld(String caller) {
        return of(caller, PaymentStatus.AWAITING_APPROVAL)
                .select(jdbc, "select count(distinct coalesce(batch_id, id)) from payments", "")
                .query(Long.class)
                .single();
    }

    public boolean anyHeldIn(String batchId) {
        return jdbc.sql(
                        "select exists (select 1 from payments where batch_id = ? and status || '' = 'awaiting_approval')")
                .param(batchId)
                .query(Boolean.class)
                .single();
    }

    /** The ids of a batch's held payments that may repeat another payment, whichever of the two came first. */
    public Set<String> possibleCopiesIn(String batchId) {
        return Set.copyOf(jdbc.sql("""
    select id from payments mine where batch_id = ? and status || '' = 'awaiting_approval' and (
        exists (select 1 from payments where id = mine.similar_to and %1$s)
        or (invoice_hash is null and exists (
            select 1 from payments where similarity_key = mine.similarity_key and similar_to = mine.id and %1$s)))""".formatted(DuplicateFinder.MAY_PAY))
                .param(batchId)
                .query((row, n) -> row.getString(1))
                .list());
    }

    public List<Payment> ofBatch(String batchId) {
        return newest(new Where().and("batch_id = ?", batchId), Integer.MAX_VALUE);
    }

    /** A request that the provider found invalid was not declined by the payer's bank, and is left out. */
    long countDeclined(String caller, Payer payer, Instant since) {
        return jdbc.sql("""
                        select count(*) from payments where caller = ? and customer = ? and payment_method = ?
                            and status = 'declined' and settled_at > ? and kind = 'charge' and provider_error is null""")
                .params(caller, payer.customer(), payer.paymentMethod(), since.toEpochMilli())
                .query(Long.class)
                .single();
    }

    /** The newest of a caller's payments that have a status other than succeeded. */
    public List<Payment> withStatus(String caller, PaymentStatus status, int limit) {
        return newest(of(caller, status), limit);
    }

    /** The same, without the bank payments that are flagged. */
    public List<Payment> withdrawable(String caller, PaymentStatus status, int limit) {
        return newest(of(caller, status).andIf(true, "(holder is null or flagged = 0)"), limit);
    }

    List<Payment> scheduledAfter(Instant orderedAfter, int limit) {
        return jdbc.sql(SELECT + " where due_at is not null and created_at > ? limit ?")
                .params(orderedAfter.toEpochMilli(), limit)
                .query(PaymentRows::map)
                .list();
    }

    List<Payment> scheduledDueBy(Instant instant, int limit) {
        return jdbc.sql(SELECT + " where due_at <= ? limit ?")
                .params(instant.toEpochMilli(), limit)
                .query(PaymentRows::map)
                .list();
    }

    long countScheduled(String caller) {
        return jdbc.sql("select count(*) from payments where due_at is not null and caller = ?")
                .param(caller)
                .query(Long.class)
                .single();
    }

    /** The most overdue scheduled payment of the next caller, in the order of their names, that has one. */
    public Optional<Payment> nextScheduled(Instant now, String afterCaller) {
        return Stream.of(afterCaller, "")
                .flatMap(after -> jdbc
                        .sql(
                                SELECT
                                        + " where due_at <= ? and holder is null and caller > ? order by caller, due_at, id limit 1")
                        .params(now.toEpochMilli(), after)
                        .query(PaymentRows::map)
                        .optional()
                        .stream())
                .findFirst();
    }

    /** @param queuedSince payments that have not been tried are left out if their time ran out after this */
    List<Payment> scheduledPast(Instant now, Instant queuedSince, int limit) {
        return jdbc.sql(
                        SELECT
                                + " where due_at is not null and send_by <= ? and (send_by <= ? or released_at is not null) order by send_by limit ?")
                .params(now.toEpochMilli(), queuedSince.toEpochMilli(), limit)
                .query(PaymentRows::map)
                .list();
    }

    private static Where of(@Nullable String caller, PaymentStatus status) {
        return new Where().and("caller = ?", caller).andStatus("status", EnumNames.of(status));
    }

    public List<Payment> newest(Where where, int limit) {
        return select(where, "order by created_at desc, id desc limit " + limit);
    }

    List<Payment> select(Where where, String orderAndLimit) {
        return where.select(jdbc, SELECT, orderAndLimit).query(PaymentRows::map).list();
    }
}
