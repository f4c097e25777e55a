package dev.paymentagent.budget;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.caller.CallerRepository;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.EditCondition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Service;
import org.springframework.util.Assert;

/**
 * Saves and deletes budgets. A new definition is a draft while the payments in its window are counted, a few thousand in each
 * transaction, so that payments need not wait. {@link BudgetMeter} keeps the counted part up to date, and the old definition
 * binds until the last transaction.
 */
@Service
public class BudgetEditor {

    static final int MAX_BUDGETS = 200;
    private static final int COUNTED_AT_ONCE = 2000;

    /** A draft that is this old was left by a process that died. */
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    private final BudgetRepository budgets;
    private final UsageRepository usage;
    private final SpendingHistory history;
    private final AuditLog audit;
    private final Locks locks;
    private final Transactions transactions;
    private final Ids ids;
    private final Clock clock;
    private final CallerRepository controls;
    private final CompanyCalendar calendar;

    BudgetEditor(
            BudgetRepository budgets,
            UsageRepository usage,
            SpendingHistory history,
            AuditLog audit,
            Locks locks,
            Transactions transactions,
            Ids ids,
            Clock clock,
            CallerRepository controls,
            CompanyCalendar calendar) {
        this.budgets = budgets;
        this.usage = usage;
        this.history = history;
        this.audit = audit;
        this.locks = locks;
        this.transactions = transactions;
        this.ids = ids;
        this.clock = clock;
        this.controls = controls;
        this.calendar = calendar;
    }

    /** Saving a budget as it already is changes nothing, so its alerts are not sent again. */
    public void put(Actor admin, String id, BudgetDefinition definition, EditCondition condition) {
        SpendingBudget draft = definition.toBudget(ids.next("draft"), calendar.timeZone());
        if (requireRoom(id, condition).equals(Optional.of(BudgetDefinition.of(draft)))) {
            return;
        }
        String retired = ids.next("draft");
        alone(() -> {
            requireRoom(id, condition);
            budgets.insertDraft(draft);
        });
        try {
            String counted = countOlderPayments(draft);
            alone(() -> {
                Optional<BudgetDefinition> before = requireRoom(id, condition);
                history.count(draft, counted, history.newestId(), clock.instant());
                budgets.move(id, retired, "");
                Assert.state(budgets.move(draft.id(), id, null), "The draft was taken for an abandoned one.");
                audit.record(
                        admin,
                        AuditLog.Change.of(
                                AuditEntry.SubjectType.BUDGET, id, before.orElse(null), BudgetDefinition.of(draft)));
            });
        } finally {
            discard(Set.of(draft.id(), retired));
        }
    }

    public void delete(Actor admin, String id, EditCondition condition) {
        String retired = ids.next("draft");
        alone(() -> {
            BudgetDefinition before =
                    budgets.find(id).map(BudgetDefinition::of).orElseThrow(() -> RefusedException.notFound("budget"));
            condition.require("budget", Optional.of(before));
            budgets.move(id, retired, "");
            audit.record(admin, AuditLog.Change.of(AuditEntry.SubjectType.BUDGET, id, before, null));
        });
        discard(Set.of(retired));
    }

    /** Returns the definition that would be replaced. */
    private Optional<BudgetDefinition> requireRoom(String id, EditCondition condition) {
        Optional<BudgetDefinition> before = budgets.find(id).map(BudgetDefinition::of);
        condition.require("budget", before);
        if (before.isEmpty()
                && budgets.all().stream().filter(budget -> !budget.isDraft()).count() >= MAX_BUDGETS) {
            throw new InvalidInputException("There can be at most " + MAX_BUDGETS
                    + " budgets. With each, one budget serves many callers or payees.");
        }
        return before;
    }

    /** Returns the id of the last payment that was counted. Fewer than one transaction's worth come after it. */
    private String countOlderPayments(SpendingBudget draft) {
        String counted = "";
        while (true) {
            String after = counted;
            String last = history.idAfter(after, COUNTED_AT_ONCE).orElse(null);
            if (last == null) {
                return counted;
            }
            alone(() -> {
                history.count(draft, after, last, clock.instant());
                budgets.move(draft.id(), draft.id(), last);
            });
            counted = last;
        }
    }

    private void discard(Set<String> draftIds) {
        Instant abandonedBefore = clock.instant().minus(ABANDONED_AFTER);
        for (SpendingBudget draft : budgets.all()) {
            if (draft.isDraft()
                    && (draftIds.contains(draft.id()) || Ids.timeOf(draft.id()).isBefore(abandonedBefore))) {
                alone(() -> budgets.move(draft.id(), draft.id(), ""));
                boolean more = true;
                while (more) {
                    more = transactions.write(() -> usage.clearSome(draft.usageId()));
                }
                transactions.run(() -> budgets.delete(draft.id()));
            }
        }
    }

    /** Runs a transaction while no payment is being counted, and has every replica read the budgets again. */
    private void alone(Runnable work) {
        transactions.run(() -> {
            locks.exclusive(BudgetMeter.DEFINITIONS_LOCK);
            work.run();
            controls.markChanged();
        });
    }
}
