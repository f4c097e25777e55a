package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderError;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The SQL that changes a payment's row. A method that returns a boolean is a compare-and-set, and says if it succeeded. */
@Repository
public class PaymentUpdates {

    /** When an attempt will be over at the latest, and when to ask the provider if nobody has recorded its end. */
    public record Lease(@Nullable Instant until, @Nullable Instant checkAt) {
        /** A bank payment has no attempt. */
        static final Lease NONE = new Lease(null, null);
    }

    private final JdbcClient jdbc;

    public PaymentUpdates(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Payment insert(Columns row) {
        return row.insertInto(jdbc, "payments", "returning " + PaymentRows.COLUMNS)
                .query(PaymentRows::map)
                .single();
    }

    boolean approve(Payment held, Lease lease) {
        return compareAndSet(
                held,
                "status = 'pending', version = version + 1, attempt_until = ?, next_check_at = ?, released_at = null",
                Rows.millis(lease.until()),
                Rows.millis(lease.checkAt()));
    }

    /** An approved payment's wait runs from its approval. */
    void restartWait(String id, Schedule schedule) {
        jdbc.sql("update payments set send_by = ? where id = ?")
                .params(schedule.sendBy().toEpochMilli(), id)
                .update();
    }

    /** @param providerId the prepared charge to confirm next time, if there is one */
    boolean schedule(Payment payment, Instant dueAt, @Nullable String providerId, int generation) {
        return compareAndSet(payment, """
                status = 'scheduled', version = version + 1, due_at = ?, provider_id = ?, generation = ?, code = null,
                sent_at = null, attempt_until = null, next_check_at = null, prompted_at = null, checks = 0""", dueAt.toEpochMilli(), providerId, generation);
    }

    /** Keeps everyone else from changing the payment until the transaction ends. */
    boolean lock(Payment payment) {
        return compareAndSet(payment, "version = version");
    }

    boolean release(Payment scheduled, Instant now, Lease lease) {
        return compareAndSet(
                scheduled, """
                status = 'pending', version = version + 1, due_at = null, released_at = ?, attempt_until = ?,
                next_check_at = ?, provider_error = null""", now.toEpochMilli(), Rows.millis(lease.until()), Rows.millis(lease.checkAt()));
    }

    /** Any approval that it had must be given again. */
    boolean hold(Payment scheduled, Payment.Hold hold) {
        return compareAndSet(scheduled, """
                status = 'awaiting_approval', version = version + 1, due_at = null, hold_reason = ?, expires_at = ?,
                approvals_needed = ?, reminded_at = null, reviewed_by = null, review_reason = null, reviewed_at = null, approved_by = null, approved_at = null,
                first_approved_by = null, first_approval_reason = null, first_approved_at = null""", hold.reason(), hold.expiresAt().toEpochMilli(), hold.approvalsNeeded());
    }

    /** Keeps the version, so that it does not get in the way of a rejection. Fails if someone else has just approved first. */
    boolean approveFirst(Payment held, Payment.Review approval) {
        Payment.Review replaced = requireNonNull(held.reviews().hold()).firstApproval();
        return jdbc.sql("""
        update payments set approvals_needed = 2, first_approved_by = ?, first_approval_reason = ?, first_approved_at = ?
        where id = ? and status = 'awaiting_approval' and coalesce(first_approved_by, '') = ?""")
                        .param(approval.by())
                        .param(approval.reason())
                        .params(approval.at().toEpochMilli(), held.id(), replaced == null ? "" : replaced.by())
                        .update()
                == 1;
    }

    boolean markReminded(Payment held, Instant now) {
        return jdbc.sql(
                                "update payments set reminded_at = ? where id = ? and status = 'awaiting_approval' and reminded_at is null")
                        .params(now.toEpochMilli(), held.id())
                        .update()
                == 1;
    }

    /** Undoes an approval whose attempt the circuit refused. */
    boolean returnToWaiting(Payment approved) {
        return compareAndSet(approved, """
                status = 'awaiting_approval', version = version + 1, sent_at = null, attempt_until = null,
                next_check_at = null, reviewed_by = null, review_reason = null, reviewed_at = null, approved_by = null, approved_at = null""");
    }

    public boolean markSent(Payment pending, @Nullable String providerId, Instant now) {
        return compareAndSet(pending, "sent_at = ?, provider_id = ?", now.toEpochMilli(), providerId);
    }

    /** A request that the provider holds for approval counts as sent. */
    boolean leavePending(Payment pending, ProviderAnswer answer, Instant now, Instant checkAt) {
        return compareAndSet(
                pending,
                "attempt_until = null, next_check_at = coalesce(prompted_at, ?), provider_id = coalesce(provider_id, ?), code = ?, processing = ?, sent_at = coalesce(sent_at, ?)",
                checkAt.toEpochMilli(),
                answer.providerId(),
                answer.kind() == ProviderAnswer.Kind.OPEN || answer.awaitsApproval()
                        ? answer.code()
                        : pending.result().code(),
                answer.stillWorking() ? 1 : 0,
                answer.awaitsApproval() ? now.toEpochMilli() : null);
    }

    /** Begins a new attempt for a charge that the provider has now agreed to prepare. */
    boolean resume(Payment heldByProvider, String providerId, Lease lease) {
        return compareAndSet(
                heldByProvider,
                "version = version + 1, provider_id = ?, code = null, processing = 0, attempt_until = ?, next_check_at = ?",
                providerId,
                Rows.millis(lease.until()),
                Rows.millis(lease.checkAt()));
    }

    void noteProviderError(String id, ProviderError error) {
        jdbc.sql("update payments set provider_error = ? where id = ?")
                .params(Json.write(error), id)
                .update();
    }

    /** For an unpaid charge that the provider may still hold open. The reconciler cancels what it finds. */
    void cancelLater(String id, @Nullable String providerId, Instant at) {
        jdbc.sql("update payments set next_check_at = ?, provider_id = coalesce(provider_id, ?)"
                        + " where id = ? and status in ('declined', 'failed', 'cancelled') and holder is null")
                .param(at.toEpochMilli())
                .param(providerId)
                .param(id)
                .update();
    }

    /** Raises the version, so that any earlier attempt or check can no longer change the payment. */
    boolean takeOver(Payment payment, @Nullable Instant retryAt) {
        return compareAndSet(
                payment,
                "version = version + 1, attempt_until = null, prompted_at = null, next_check_at = ?",
                Rows.millis(retryAt));
    }

    /** Counts a look-up that settled nothing. With no {@code next}, only a webhook brings another. */
    boolean checked(Payment payment, @Nullable Instant next, @Nullable FlagReason flag) {
        return afterCheck(payment, "checks = checks + 1", next, flag);
    }

    /** The provider is working on it, so the checks that went before no longer count. */
    boolean stillProcessing(Payment pending, ProviderAnswer answer, Instant next, @Nullable FlagReason flag) {
        return afterCheck(pending, "checks = 0, processing = 1", next, flag)
                && compareAndSet(pending, "code = ?", answer.code());
    }

    private boolean afterCheck(Payment payment, String changes, @Nullable Instant next, @Nullable FlagReason flag) {
        return compareAndSet(
                payment,
                changes
                        + ", next_check_at = case when holder is null then coalesce(prompted_at, ?) end, flagged = ?, flag_reason = ?",
                Rows.millis(next),
                flag == null ? 0 : 1,
                flag == null ? null : EnumNames.of(flag));
    }

    /** Raises the version, so that a look-up under way cannot undo the flag. */
    void setDisputes(Payment charge, List<Dispute> disputes, boolean flag) {
        jdbc.sql("update payments set disputes = ?, disputed_minor = ?, dispute_lost = ?, version = version + 1"
                        + (flag ? ", flagged = 1, flag_reason = 'disputed'" : "") + " where id = ?")
                .params(
                        Json.write(disputes),
                        Dispute.withdrawnOf(disputes, charge.terms().money()).minorUnits(),
                        Dispute.leaveDebtUnpaid(disputes, charge.terms()) ? 1 : 0,
                        charge.id())
                .update();
    }

    /** Returns false if the charge does not have that much left to refund. */
    boolean addRefundWithin(String chargeId, Money money) {
        return jdbc.sql(
                                "update payments set refunded_minor = refunded_minor + :amount"
                                        + " where id = :id and status = 'succeeded' and refunded_minor + :amount <= amount_minor - disputed_minor")
                        .param("amount", money.minorUnits())
                        .param("id", chargeId)
                        .update()
                == 1;
    }

    void adjustRefunded(String chargeId, long minorUnits) {
        jdbc.sql("update payments set refunded_minor = refunded_minor + ? where id = ?")
                .params(minorUnits, chargeId)
                .update();
    }

    /** Keeps the version, so that a look-up under way can still correct the payment. */
    boolean clearFlag(Payment settled) {
        return compareAndSet(settled, "flagged = 0");
    }

    /**
     * A charge's success is accepted at any version, because a paid charge stays paid. Every other status needs the
     * current version. A refund can fail after it has succeeded, so a check that a webhook asked for stays scheduled.
     */
    public Optional<Payment> settle(
            Payment payment, PaymentStatus status, @Nullable String providerId, @Nullable String code, Instant now) {
        return jdbc.sql("""
                                update payments set status = ?, provider_id = coalesce(?, provider_id), code = ?,
                                    attempt_until = null, settled_at = ?, due_at = null, flagged = 0, checks = 0, version = version + 1,
                                    next_check_at = case when kind = 'refund' then prompted_at end
                                where id = ? and status = ? and (version = ? or (kind = 'charge' and 1 = ?))
                returning\s""" + PaymentRows.COLUMNS)
                .param(EnumNames.of(status))
                .param(providerId)
                .param(code)
                .param(now.toEpochMilli())
                .params(
                        payment.id(),
                        EnumNames.of(payment.status()),
                        payment.tracking().version())
                .param(status == PaymentStatus.SUCCEEDED ? 1 : 0)
                .query(PaymentRows::map)
                .optional();
    }

    /** For a payment that the provider's books show was sent, whatever our row says. */
    void reopen(String id, String providerId, Instant sentAt, Instant checkAt) {
        jdbc.sql("""
                        update payments set status = 'pending', provider_id = ?, sent_at = ?, next_check_at = ?,
                            attempt_until = null, code = null, due_at = null, settled_at = null, version = version + 1 where id = ?""")
                .params(providerId, sentAt.toEpochMilli(), checkAt.toEpochMilli(), id)
                .update();
    }

    void review(String id, Payment.Review review) {
        jdbc.sql("update payments set reviewed_by = ?, review_reason = ?, reviewed_at = ? where id = ?")
                .param(review.by())
                .param(review.reason())
                .params(review.at().toEpochMilli(), id)
                .update();
    }

    /** The review may later be replaced by a rejection, and the approval stays. */
    void noteApproval(String id, Payment.Review approval) {
        review(id, approval);
        jdbc.sql("update payments set approved_by = reviewed_by, approved_at = reviewed_at where id = ?")
                .param(id)
                .update();
    }

    /** Leaves an approval as it is. A payment with no review gets the resolution as its review too. */
    void resolve(String id, Payment.Review resolution) {
        jdbc.sql("""
                        update payments set resolved_by = :by, resolve_reason = :reason, resolved_at = :at,
                            review_reason = case when reviewed_by is null then :reason else review_reason end,
                            reviewed_by = coalesce(reviewed_by, :by), reviewed_at = coalesce(reviewed_at, :at)
                        where id = :id""")
                .param("by", resolution.by())
                .param("reason", resolution.reason())
                .param("at", resolution.at().toEpochMilli())
                .param("id", id)
                .update();
    }

    void count(String id, Payment.Counting counting) {
        jdbc.sql("update payments set counted_at = ?,  admitted_at = ? where id = ?")
                .param(counting.at().toEpochMilli())
                .param(Rows.millis(counting.admittedAt()))
                .param(id)
                .update();
    }

    /**
     * Brings the next check forward without counting it, but not ahead of an attempt that is under way. A paid charge
     * is not checked again, unless an operator may have resolved it as paid.
     */
    void prompt(String id, Instant now) {
        jdbc.sql("""
                        update payments set prompted_at = :now,
                            next_check_at = case when attempt_until is not null or next_check_at < :now
                                then next_check_at else :now end,
                            checks = case when checks > 0 and prompted_at is null then checks - 1 else checks end
                        where id = :id and sent_at is not null and not (kind = 'charge' and status = 'succeeded' and reviewed_by is null)""").param("now", now.toEpochMilli()).param("id", id).update();
    }

    /** With no file, the payment is queued again. */
    boolean setBankFile(Payment pending, @Nullable String fileId) {
        return compareAndSet(pending, "bank_file = ?, version = version + 1", fileId);
    }

    void markAccepted(Payment exported) {
        compareAndSet(exported, "bank_accepted = 1");
    }

    /** Locks a payment's row until the transaction ends, whatever its version. */
    void lock(String id) {
        jdbc.sql("update payments set version = version where id = ?").param(id).update();
    }

    /** Raises the version, so that a withdrawal that has not seen the flag fails. */
    void raiseFlag(String id, FlagReason reason) {
        jdbc.sql("update payments set flagged = 1, flag_reason = ?, version = version + 1 where id = ?")
                .params(EnumNames.of(reason), id)
                .update();
    }

    /** Ends the lease of every attempt. It is for start-up, when no other process can be using the database. */
    void abandonAttempts(Instant checkAt) {
        jdbc.sql("update payments set attempt_until = null, next_check_at = ?"
                        + " where status = 'pending' and status <> 'succeeded' and attempt_until is not null")
                .param(checkAt.toEpochMilli())
                .update();
    }

    private boolean compareAndSet(Payment payment, String changes, @Nullable Object... values) {
        JdbcClient.StatementSpec update =
                jdbc.sql("update payments set " + changes + " where id = ? and status = ? and version = ?");
        for (Object value : values) {
            update = update.param(value);
        }
        return update.params(
                                payment.id(),
                                EnumNames.of(payment.status()),
                                payment.tracking().version())
                        .update()
                == 1;
    }
}
