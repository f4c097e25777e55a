package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.language.Reading;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Lookups;
import dev.paymentagent.run.PaymentSummary;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Tool;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/** Answers questions about payments in our own words, from the ledger. */
final class Answers {

    static final Ruling LEDGER_DOWN =
            Ruling.refuse(Code.STORAGE_UNAVAILABLE, "The ledger could not be read. Please try again.");

    private Answers() {}

    /** The model's look-up serves only where the grammar saw nothing to search by, and the text supplied its filters. */
    static Ruling afterTheModel(Deliberation run) {
        Reading reading = run.reading();
        boolean hasClue = reading.payee() != null
                || reading.reference() != null
                || !reading.paymentIds().isEmpty();
        return run.turns().stream()
                .filter(turn -> turn.foundByTheText() && !hasClue)
                .reduce((earlier, later) -> later)
                .map(turn -> from(run, requireNonNull(turn.found())))
                .orElseGet(() -> lookUp(run));
    }

    static Ruling lookUp(Deliberation run) {
        if (run.ask(new Lookups.Tools()).disabled().contains(Tool.FIND_PAYMENTS)) {
            return PolicyRules.deny(run, PolicyRules.toolOff(Tool.FIND_PAYMENTS));
        }
        Reading reading = run.reading();
        String id = reading.paymentIds().stream().findFirst().orElse(null);
        int limit = run.thresholds(Tool.FIND_PAYMENTS).maxMatches();
        Lookups.PaymentMatches found =
                run.ask(new Lookups.Payments(id, reading.payee(), reading.reference(), null, null, limit));
        return found.failed() ? LEDGER_DOWN : from(run, found.matches());
    }

    private static Ruling from(Deliberation run, List<PaymentSummary> payments) {
        if (payments.isEmpty()) {
            Retrieval.noteEmptyAnswer(run);
        }
        return Ruling.answer(describe(payments), payments);
    }

    static String describe(List<PaymentSummary> payments) {
        if (payments.isEmpty()) {
            return "No payment matches.";
        }
        return payments.stream()
                .map(payment -> "%s%s, %s, %s on %s"
                        .formatted(
                                payment.kind() == PaymentKind.REFUND ? "refund " : "",
                                payment.id(),
                                payment.money(),
                                Words.of(payment.status()),
                                LocalDate.ofInstant(payment.createdAt(), ZoneOffset.UTC)))
                .collect(joining("; ", "The latest matching payments: ", "."));
    }
}
