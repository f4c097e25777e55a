package dev.paymentagent.simulation;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.simulation.ProviderBooks.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Holds the bot's powers, its budget and its duplicate window against the provider's books. */
final class ControlsChecker {

    private final SharedEnvironment env;
    private final Admin admin;
    private final Map<String, Set<String>> approvers;
    private final Map<String, Instant> letThroughAt = new HashMap<>();
    private final Map<String, Instant> dueAt = new HashMap<>();
    private final Set<String> forbidden = new HashSet<>();

    /** @param approvers who has approved each payment */
    ControlsChecker(SharedEnvironment env, Admin admin, Map<String, Set<String>> approvers) {
        this.env = env;
        this.admin = admin;
        this.approvers = approvers;
    }

    void checkStep() {
        noteNewPayments();
        Set<String> invoices = new HashSet<>();
        env.books
                .paid()
                .filter(entry -> entry.tag("invoice_sha256") != null && !env.books.lostInDispute(entry))
                .forEach(entry -> Invariant.ONCE_PER_INVOICE.require(invoices.add(entry.tag("invoice_sha256")), entry));
        List<Entry> paid = env.books
                .paid()
                .filter(entry -> letThroughAt.containsKey(entry.movement.id()))
                .toList();
        for (Entry entry : paid) {
            Invariant.POWERS_HOLD.require(!forbidden.contains(entry.movement.id()), entry);
            Invariant.APPROVED_BY_TWO.require(
                    entry.minorUnits() <= Admin.SECOND_APPROVAL_ABOVE * 100L || approversOf(entry) == 2, entry);
            Invariant.BUDGETS_HOLD.require(spentInWindowEndingWith(entry, paid) <= Admin.BUDGET * 100L, entry);
            paid.stream()
                    .filter(other -> other != entry && areCopies(entry, other))
                    .forEach(other ->
                            Invariant.COPIES_ARE_APPROVED.require(approversOf(entry) + approversOf(other) > 0, entry));
        }
    }

    /** A payment that is pending in the backup was let through before it, whatever became of it afterwards. */
    void restored() {
        env.database
                .jdbc
                .sql("select id, counted_at from payments where caller = 'bot' and status = 'pending'")
                .query(row -> {
                    letThroughAt.putIfAbsent(row.getString("id"), Instant.ofEpochMilli(row.getLong("counted_at")));
                });
    }

    void checkSettled() {
        for (PaymentKind kind : PaymentKind.values()) {
            long paid = env.books
                    .paid()
                    .filter(entry -> entry.movement.kind() == kind)
                    .mapToLong(Entry::minorUnits)
                    .sum();
            List<String> counted = env.ids(
                    "select coalesce(sum(amount_minor), 0) from budget_usage where spender = '' and usage_id = (select usage_id from budgets where id = 'all-"
                            + EnumNames.of(kind) + "')");
            Invariant.BUDGETS_COUNT_WHAT_WAS_PAID.require(
                    counted.equals(List.of(String.valueOf(paid))), counted + " against " + paid);
        }
    }

    /** The admin's changes are steps of their own, so a payment that is new in this step met the powers that hold now. */
    private void noteNewPayments() {
        env.database
                .jdbc
                .sql(
                        "select id, status, payee, max(created_at, coalesce(pay_at, 0)) as due from payments where caller = 'bot'")
                .query(row -> {
                    String id = row.getString("id");
                    String status = row.getString("status");
                    dueAt.put(id, Instant.ofEpochMilli(row.getLong("due")));
                    if (status.equals("awaiting_approval") || status.equals("scheduled")) {
                        letThroughAt.remove(id);
                    } else if (!status.equals("cancelled")
                            && letThroughAt.putIfAbsent(id, env.clock.instant()) == null
                            && (admin.suspended || (row.getString("payee") != null && !admin.mayPayDana))) {
                        forbidden.add(id);
                    }
                });
    }

    /** A stalled process commits later than the time that it read, so the window is checked with a margin. */
    private long spentInWindowEndingWith(Entry last, List<Entry> paid) {
        Instant end = letThroughAt.get(last.movement.id());
        Instant start = end.minus(Admin.BUDGET_WINDOW.dividedBy(2));
        return paid.stream()
                .filter(entry -> {
                    Instant at = letThroughAt.get(entry.movement.id());
                    return at.isAfter(start) && !at.isAfter(end);
                })
                .mapToLong(Entry::minorUnits)
                .sum();
    }

    private boolean areCopies(Entry one, Entry other) {
        Duration apart = Duration.between(dueAt.get(one.movement.id()), dueAt.get(other.movement.id()))
                .abs();
        return !env.books.lostInDispute(one)
                && !env.books.lostInDispute(other)
                && one.minorUnits() == other.minorUnits()
                && Objects.equals(one.tag("payee"), other.tag("payee"))
                && (one.tag("invoice_sha256") == null || other.tag("invoice_sha256") == null)
                && apart.compareTo(Admin.DUPLICATE_WINDOW.dividedBy(2)) < 0;
    }

    private int approversOf(Entry entry) {
        return approvers.getOrDefault(entry.movement.id(), Set.of()).size();
    }
}
