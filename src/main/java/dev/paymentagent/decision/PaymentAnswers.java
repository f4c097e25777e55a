package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Reading;
import dev.paymentagent.language.TotalsQuestion;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.rules.BrakeTrip;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers a question about payments from the ledger. The model's own words are never used. */
final class PaymentAnswers {

    static final Outcome LEDGER_DOWN =
            Outcome.refuse(ErrorCode.STORAGE_UNAVAILABLE, "The ledger could not be read. Please try again.");

    private PaymentAnswers() {}

    /** Uses the model's look-up if its filters came from the text, and the grammar found nothing to search by. */
    static Outcome afterModel(RunContext run) {
        Reading reading = run.reading();
        boolean hasFilter = hasFilter(reading);
        return run.turns().stream()
                .filter(turn -> turn.foundByTheText() && !hasFilter)
                .reduce((earlier, later) -> later)
                .map(turn -> from(run, requireNonNull(turn.found())))
                .orElseGet(() -> lookUp(run));
    }

    static boolean hasFilter(Reading reading) {
        return reading.payee() != null
                || reading.reference() != null
                || !reading.paymentIds().isEmpty();
    }

    /** Empty unless the text asks for a total. */
    static Optional<Outcome> total(RunContext run) {
        if (run.riskClass() != RiskClass.READS || run.request().scope() != null) {
            return Optional.empty();
        }
        return TotalsQuestion.in(run.text())
                .map(question -> RuleChecks.toolRefusal(run, Tool.FIND_PAYMENTS)
                        .or(() -> PaymentTotals.answer(run, question))
                        .orElseGet(() -> withoutTotal(run, question)));
    }

    private static Outcome withoutTotal(RunContext run, TotalsQuestion question) {
        Outcome listed = search(run);
        String why =
                "There is no total, because \"" + question.rest() + "\" is not one payee or a period that I know. ";
        return listed instanceof Outcome.Answer answer
                ? new Outcome.Answer(why + answer.message(), answer.payments())
                : listed;
    }

    static Outcome lookUp(RunContext run) {
        Tool tool = run.isForCustomer() && !run.policy().withholds(Tool.FIND_CHARGES)
                ? Tool.FIND_CHARGES
                : Tool.FIND_PAYMENTS;
        return RuleChecks.toolRefusal(run, tool).orElseGet(() -> search(run));
    }

    private static Outcome search(RunContext run) {
        Reading reading = run.reading();
        String id = reading.paymentIds().stream().findFirst().orElse(null);
        int limit = run.thresholds(Tool.FIND_PAYMENTS).maxMatches();
        Lookups.PaymentMatches found =
                run.ask(new Lookups.Payments(id, reading.payee(), reading.reference(), null, null, limit));
        String named = id != null ? id : reading.reference();
        boolean searches = run.isForCustomer()
                || (named != null && found.matches().isEmpty() && !run.policy().withholds(Tool.FIND_CHARGES));
        List<PaymentSummary> charges = searches ? run.payments(new Lookups.Charges(named, null)) : List.of();
        return found.failed()
                ? LEDGER_DOWN
                : from(
                        run,
                        Stream.concat(
                                        charges.stream(),
                                        found.matches().stream()
                                                .filter(payment -> charges.stream()
                                                        .noneMatch(charge -> charge.hasId(payment.id()))))
                                .sorted(Comparator.comparing(PaymentSummary::createdAt)
                                        .reversed())
                                .limit(limit)
                                .toList());
    }

    private static Outcome from(RunContext run, List<PaymentSummary> payments) {
        if (payments.isEmpty()) {
            // "None" is a valid answer, so the run goes on. The trip tells the caller how to search better.
            String reason = "Nothing matched. Do you have the payment's id or reference?";
            run.trip(Brake.NO_MATCH.trip(0, 1, reason).with(BrakeTrip.Action.CONTINUE));
        }
        return new Outcome.Answer(describe(run, payments), payments);
    }

    static String describe(RunContext run, List<PaymentSummary> payments) {
        if (payments.isEmpty()) {
            return "No payment matches.";
        }
        return payments.stream()
                .map(payment -> "%s%s, %s, %s on %s"
                        .formatted(
                                payment.kind() == PaymentKind.REFUND ? "refund " : "",
                                payment.id(),
                                payment.money(),
                                EnumNames.of(payment.status()),
                                LocalDate.ofInstant(payment.createdAt(), run.zone())))
                .collect(joining("; ", "The latest matching payments: ", "."));
    }
}
