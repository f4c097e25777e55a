package dev.paymentagent.simulation;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.simulation.ProviderBooks.Entry;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Holds what callers were told, and what the ledger says, against the provider's books. */
final class InvariantChecker {

    private record Row(PaymentStatus status, String caller, String day, long refundedMinor, String providerId) {}

    private final SharedEnvironment env;
    private final ProviderBooks books;
    private final Map<String, List<ClientRequest>> requestsByKey = new HashMap<>();
    private final Map<String, String> acceptedRunByKey = new HashMap<>();
    private final Set<String> runsCalledUnpaid = new HashSet<>();
    private final Map<String, Set<String>> approvers = new HashMap<>();
    private final ControlsChecker controls;
    private final Set<String> calledPaid = new HashSet<>();
    /** For each caller or account that has been removed, the payments that had been let through by then. */
    private final Map<String, List<String>> sentBeforeRemoval = new HashMap<>();

    private Invariant.Violation violationInCall;
    /** From a restore until its release, the ledger cannot be held against the books. */
    private boolean restoring;

    boolean rollbackAsked;

    InvariantChecker(SharedEnvironment env, Admin admin) {
        this.controls = new ControlsChecker(env, admin, approvers);
        this.env = env;
        this.books = env.books;
    }

    void asked(ClientRequest request) {
        requestsByKey
                .computeIfAbsent(
                        request.conversation() == null ? request.keyHash() : request.conversation(),
                        unused -> new ArrayList<>())
                .add(request);
    }

    void approved(String paymentId, String approver) {
        approvers.computeIfAbsent(paymentId, unused -> new HashSet<>()).add(approver);
    }

    /** An operator may resolve a payment as paid by mistake. The books must still agree in the end. */
    void calledPaid(String paymentId) {
        calledPaid.add(paymentId);
    }

    void removed(String customerOrAccount) {
        sentBeforeRemoval.put(
                customerOrAccount,
                env.ids("select id from payments where status not in ('awaiting_approval', 'scheduled')"));
    }

    /** What was accepted after the backup and never sent is gone, and its key is free again. */
    void restored() {
        restoring = true;
        controls.restored();
        acceptedRunByKey.values().retainAll(env.ids("select id from runs"));
    }

    void released() {
        restoring = false;
    }

    /** A violation is kept for the end of the step, since the service would catch it here. */
    void onRequest(Movement leaving) {
        try {
            Invariant.NO_TRANSACTION_DURING_A_CALL.require(
                    !TransactionSynchronizationManager.isActualTransactionActive(), leaving.id());
            Invariant.ROW_FIRST.require(
                    restoring || env.ids("select id from payments").contains(leaving.id()), leaving.id());
        } catch (Invariant.Violation violation) {
            violationInCall = violation;
        }
    }

    /** @param paidBefore what had been paid when the request was sent */
    void told(PaymentResult reply, String keyHash, List<Entry> paidBefore) {
        Predicate<Entry> subject = entry -> keyHash != null
                ? keyHash.equals(entry.tag("key_sha256"))
                : entry.tag("run_id").equals(reply.runId());
        if (reply.charged() == Charged.YES
                && !calledPaid.contains(
                        ((PaymentResult.AboutPayment) reply).payment().id())) {
            Invariant.YES_MEANS_YES.require(
                    books.entries.stream().anyMatch(subject.and(e -> e.everPaid)), reply.runId());
        }
        // A request that may wait is accepted before the provider can be asked about a restore. It is told only "not
        // yet".
        if (reply.charged() == Charged.NO && (reply.isFinal() || !restoring)) {
            Invariant.NO_MEANS_NO.require(paidBefore.stream().noneMatch(subject.and(Entry::paid)), reply.runId());
            if (reply.isFinal() && reply.runId() != null) {
                runsCalledUnpaid.add(reply.runId());
            }
        }
        if (keyHash != null && reply.code() == null && !reply.isFinal() && !restoring) {
            acceptedRunByKey.putIfAbsent(keyHash, reply.runId());
        }
    }

    private long today() {
        return env.clock.instant().truncatedTo(ChronoUnit.DAYS).toEpochMilli();
    }

    /** Earlier days' totals are deleted, so each is checked while it is in force. */
    private void checkDailyTotals() {
        List<String> wrong = env.ids("""
                select holder from (
                    select holder, usage_id, amount_minor from budget_usage where usage_id like 'per_day%%' and period_start = %1$d
                    union all select caller, 'per_day ' || kind || ' USD', -amount_minor from payments
                    where origin is null and status in ('pending', 'succeeded') and counted_at / 86400000 * 86400000 = %1$d)
                group by holder, usage_id having sum(amount_minor) <> 0""".formatted(today()));
        Invariant.BOOKS_AGREE.require(wrong.isEmpty(), wrong);
    }

    void checkStep() {
        checkDailyTotals();
        if (violationInCall != null) {
            throw violationInCall;
        }
        if (restoring) {
            return;
        }
        controls.checkStep();
        Map<String, Row> rows = rows();
        Set<String> paidKeys = new HashSet<>();
        Set<String> paidConversations = new HashSet<>();
        Set<String> paidReferences = new HashSet<>();
        for (Entry entry : books.paid().toList()) {
            String key = entry.tag("key_sha256");
            String reference = entry.tag("reference_sha256");
            Row row = rows.get(entry.movement.id());
            String conversation = entry.movement.description();
            Invariant.ONCE_PER_CONVERSATION.require(conversation == null || paidConversations.add(conversation), entry);
            Invariant.ONCE_PER_KEY.require(paidKeys.add(key), entry);
            Invariant.ONCE_PER_REFERENCE.require(
                    reference == null || books.lostInDispute(entry) || paidReferences.add(row.caller() + reference),
                    entry);
            Invariant.NO_MEANS_NO.require(
                    row.status().charged() != Charged.NO && !runsCalledUnpaid.contains(entry.tag("run_id")), entry);
            Invariant.ACCEPTED_KEY_IS_KEPT.require(
                    acceptedRunByKey.getOrDefault(key, entry.tag("run_id")).equals(entry.tag("run_id")), entry);
            checkAsAsked(entry, requestsByKey.get(conversation == null ? key : conversation));
            Invariant.APPROVED_FIRST.require(
                    entry.minorUnits() <= Node.APPROVAL_ABOVE * 100L || approvers.containsKey(entry.movement.id()),
                    entry);
            Invariant.LIMITS_HOLD.require(!entry.isCharge() || entry.minorUnits() <= Node.PER_PAYMENT * 100L, entry);
            Stream.of(entry.movement.payer().customer(), String.valueOf(entry.movement.destination()))
                    .filter(party -> entry.isCharge() && sentBeforeRemoval.containsKey(party))
                    .forEach(party -> Invariant.AUTHORITY_HOLDS.require(
                            sentBeforeRemoval.get(party).contains(entry.movement.id()), entry));
        }
        books.all().forEach(entry -> Invariant.REFUNDS_FIT.require(refunded(entry.id) <= entry.minorUnits(), entry));
        spentByDay(rows).forEach((day, spent) -> Invariant.LIMITS_HOLD.require(spent <= Node.PER_DAY * 100L, day));
        rows.forEach((id, row) -> Invariant.YES_MEANS_YES.require(
                row.status() != PaymentStatus.SUCCEEDED
                        || calledPaid.contains(id)
                        || entriesOf(id, row).anyMatch(entry -> entry.everPaid),
                id));
    }

    void checkSettled() {
        List<String> waiting = env.ids("""
                select id || ', ' || status || ' after ' || checks || ' checks' from payments
                where status in ('pending', 'awaiting_approval', 'scheduled') or next_check_at is not null
                union select id from runs where outcome in ('pending', 'awaiting_approval', 'paused', 'scheduled')
                union select id from workflows where ended_at is null
                union select run_id from idempotency_keys where claimed_until is not null""");
        Invariant.EVERYTHING_SETTLES.require(waiting.isEmpty(), waiting);
        Map<String, Row> rows = rows();
        rows.forEach((id, row) -> Invariant.BOOKS_AGREE.require(
                entriesOf(id, row).filter(Entry::paid).count() == (row.status() == PaymentStatus.SUCCEEDED ? 1 : 0)
                        && row.refundedMinor() == refunded(String.valueOf(row.providerId())),
                id));
        List<String> flagged = env.ids("select id from payments where flagged = 1");
        books.entries.stream()
                .filter(entry -> entry.state == ProviderAnswer.Kind.OPEN)
                .forEach(open -> Invariant.NOTHING_LEFT_OPEN.require(
                        flagged.contains(open.movement.id())
                                || books.soughtTooEarly.contains(open.movement.id())
                                || wasReplaced(open),
                        open));
        Map<String, Long> totals = new HashMap<>();
        env.database
                .jdbc
                .sql(
                        "select * from budget_usage where usage_id = 'per_day charge USD' and amount_minor <> 0 and period_start = ?")
                .param(today())
                .query(total -> {
                    totals.put(
                            total.getString("holder") + " " + total.getLong("period_start"),
                            total.getLong("amount_minor"));
                });
        Invariant.BOOKS_AGREE.require(
                spentByDay(rows).entrySet().containsAll(totals.entrySet()) && !totals.isEmpty(), totals);
        Invariant.BOOKS_AGREE.require(
                env.ids("select run_id from held_references order by 1")
                        .equals(
                                env.ids(
                                        "select run_id from payments"
                                                + " where status = 'succeeded' and reference is not null and dispute_lost = 0 order by 1")),
                "the references");
        books.disputes.forEach((charge, dispute) -> env.ids(
                        "select coalesce(disputes, '') from payments where provider_id = '" + charge + "'")
                .forEach(stored -> Invariant.BOOKS_AGREE.require(
                        stored.contains('"' + EnumNames.of(dispute.status()) + '"'), dispute)));
        controls.checkSettled();
    }

    /** @param asked null for a rollback's refund, and for a token's, which {@link Tickets} checks */
    private void checkAsAsked(Entry entry, List<ClientRequest> asked) {
        if (asked == null) {
            Invariant.PAID_AS_ASKED.require(
                    (rollbackAsked || entry.tag("token_id") != null) && !entry.isCharge(), entry);
            return;
        }
        Invariant.PAID_AS_ASKED.require(asked.stream().anyMatch(request -> request.isMetBy(entry.movement)), entry);
        String payAt = asked.get(0).times().get("pay_at");
        Invariant.NOT_BEFORE_ITS_TIME.require(payAt == null || !entry.createdAt.isBefore(Instant.parse(payAt)), entry);
    }

    /** Two tries to prepare a charge that arrive more than a day apart make two charges. The spare one is never confirmed. */
    private boolean wasReplaced(Entry open) {
        return books.entries.stream()
                .anyMatch(other -> other.movement.id().equals(open.movement.id()) && other != open);
    }

    private Stream<Entry> entriesOf(String paymentId, Row row) {
        return books.all().filter(entry -> entry.movement.id().equals(paymentId) || entry.id.equals(row.providerId()));
    }

    private long refunded(String chargeProviderId) {
        return books.refundsOf(chargeProviderId)
                .filter(Entry::paid)
                .mapToLong(Entry::minorUnits)
                .sum();
    }

    /** A charge counts on the day it was let through, which may be before the day the provider got round to it. */
    private Map<String, Long> spentByDay(Map<String, Row> rows) {
        return books.paid()
                .filter(Entry::isCharge)
                .collect(groupingBy(
                        entry -> rows.get(entry.movement.id()).caller() + " "
                                + rows.get(entry.movement.id()).day(),
                        summingLong(Entry::minorUnits)));
    }

    private Map<String, Row> rows() {
        Map<String, Row> rows = new HashMap<>();
        env.database
                .jdbc
                .sql(
                        "select id, status, caller, counted_at / 86400000 * 86400000, refunded_minor, provider_id from payments")
                .query(row -> {
                    PaymentStatus status = EnumNames.parse(PaymentStatus.class, "status", row.getString(2));
                    rows.put(
                            row.getString(1),
                            new Row(status, row.getString(3), row.getString(4), row.getLong(5), row.getString(6)));
                });
        return rows;
    }
}
