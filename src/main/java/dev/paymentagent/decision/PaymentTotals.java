package dev.paymentagent.decision;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.language.TotalsQuestion;
import dev.paymentagent.payment.Payee;
import java.util.List;
import java.util.Optional;

/** Answers "How much did we pay Acme this month?" from the ledger. No model is asked. */
final class PaymentTotals {

    private PaymentTotals() {}

    /** Empty if some words are neither a payee nor a period. A total that ignored them would answer another question. */
    static Optional<Outcome> answer(RunContext run, TotalsQuestion question) {
        List<Payee> payees = question.rest().isEmpty() ? List.of() : run.payeesNamed(question.rest());
        if (!question.rest().isEmpty() && payees.size() != 1) {
            return Optional.empty();
        }
        String payeeId = payees.isEmpty() ? null : payees.get(0).id();
        int limit = run.thresholds(Tool.FIND_PAYMENTS).maxMatches();
        Lookups.PaymentMatches latest = run.ask(new Lookups.Payments(null, payeeId, null, null, null, limit));
        if (latest.failed()) {
            return Optional.of(PaymentAnswers.LEDGER_DOWN);
        }
        Lookups.Sums totals = run.ask(new Lookups.Totals(payeeId, question.period()));
        String to = payees.isEmpty() ? "" : " to " + payees.get(0).describe();
        String when = totals.from() == null
                ? "In all"
                : "From " + totals.from() + " to " + totals.to() + " (" + requireNonNullElse(totals.zone(), "UTC")
                        + ")";
        String sums = totals.sums().isEmpty()
                ? "nothing was paid" + to + "."
                : totals.sums().stream().map(sum -> describe(sum, to)).collect(joining("; ", "", "."));
        return Optional.of(new Outcome.Answer(when + ", " + sums, latest.matches(), totals));
    }

    private static String describe(Lookups.Sum sum, String to) {
        String currency = " " + sum.currency();
        return sum.paid() + currency + " was paid" + to + " in " + sum.count()
                + (sum.count() == 1 ? " payment" : " payments")
                + (sum.refunded().signum() == 0 ? "" : ", of which " + sum.refunded() + currency + " was refunded")
                + (sum.pending().signum() == 0 ? "" : ", and " + sum.pending() + currency + " more is pending");
    }
}
