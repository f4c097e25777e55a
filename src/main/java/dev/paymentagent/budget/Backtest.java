package dev.paymentagent.budget;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.rules.BrakeTrip;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Currency;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Runs past payments through a draft budget, in memory. A payment that it would have refused or held uses none of it. */
@Service
public class Backtest {

    private static final int MAX_CHECKED = 100_000;
    private static final int MAX_LISTED = 1000;

    /**
     * @param from when the oldest payment that was checked was made
     * @param complete false if older payments were left out, so that the first window may be undercounted
     * @param data the newest of the payments that would have been stopped
     */
    record BacktestResponse(
            int checked, @Nullable Instant from, boolean complete, int stopped, List<StoppedPayment> data) {}

    record StoppedPayment(
            String id,
            String caller,
            @Nullable String payee,
            BigDecimal amount,
            Currency currency,
            Instant at,
            String reason) {}

    private final SpendingHistory history;
    private final CompanyCalendar calendar;

    Backtest(SpendingHistory history, CompanyCalendar calendar) {
        this.history = history;
        this.calendar = calendar;
    }

    BacktestResponse run(BudgetDefinition draft) {
        SpendingBudget budget = draft.toBudget("draft", calendar.timeZone());
        List<Spend> latest = history.latest(budget, MAX_CHECKED + 1);
        List<Spend> payments = latest.stream()
                .limit(MAX_CHECKED)
                .sorted(Comparator.comparing(Spend::at).thenComparing(Spend::paymentId))
                .toList();
        Map<String, RunningTotal> totals = new HashMap<>();
        Deque<StoppedPayment> stopped = new ArrayDeque<>();
        for (Spend spend : payments) {
            String holder = budget.holderOf(spend);
            RunningTotal total = totals.computeIfAbsent(holder, unused -> new RunningTotal());
            Optional<BrakeTrip> exceeded =
                    new Allowance(budget, holder, total.since(budget.startAt(spend.at()))).exceededBy(spend);
            exceeded.ifPresent(trip -> stopped.addFirst(new StoppedPayment(
                    spend.paymentId(),
                    spend.caller(),
                    spend.payee(),
                    spend.money().amount(),
                    spend.money().currency(),
                    spend.at(),
                    trip.reason())));
            if (exceeded.isEmpty() || budget.whenExceeded() == SpendingBudget.WhenExceeded.WATCH) {
                total.add(spend);
            }
        }
        return new BacktestResponse(
                payments.size(),
                payments.isEmpty() ? null : payments.get(0).at(),
                latest.size() <= MAX_CHECKED,
                stopped.size(),
                stopped.stream().limit(MAX_LISTED).toList());
    }

    /** One holder's payments in a window that only moves forward. */
    private static final class RunningTotal {

        private final Deque<Spend> inWindow = new ArrayDeque<>();
        private Usage usage = Usage.NONE;

        void add(Spend spend) {
            inWindow.addLast(spend);
            usage = usage.plus(Usage.of(spend));
        }

        Usage since(Instant start) {
            while (!inWindow.isEmpty() && inWindow.getFirst().at().isBefore(start)) {
                usage = usage.plus(Usage.of(inWindow.removeFirst()).negated());
            }
            return usage;
        }
    }
}
