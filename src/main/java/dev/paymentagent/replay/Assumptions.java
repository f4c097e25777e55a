package dev.paymentagent.replay;

import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.Query;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Answers the queries that a recorded run never made. Today's rules or a live model may get further than the run did, and a
 * replay cannot ask the ledger or a risk agent. Each assumption is reported.
 */
final class Assumptions {

    private final List<RecordedDecision.Answer> recorded;
    private final String today;
    private final Set<String> made = new LinkedHashSet<>();

    Assumptions(Recording recording) {
        today = recording.events().get(0).json().path("at").asString("").replaceFirst("T.*", "");
        recorded = recording.decisions().stream()
                .flatMap(decision -> decision.answers().stream())
                .toList();
    }

    List<String> made() {
        return List.copyOf(made);
    }

    Object answer(Query<?> query) {
        if (query instanceof Lookups.Payees lookup) {
            return new Lookups.PayeeMatches(payees(lookup));
        } else if (query instanceof Lookups.Payments lookup) {
            return assume(
                    "Only the payments that the run had seen exist.",
                    new Lookups.PaymentMatches(payments(lookup), false));
        } else if (query instanceof Lookups.Charges) {
            return assume("The provider had no other charge.", new Lookups.PaymentMatches(List.of(), false));
        } else if (query instanceof Lookups.Allowance) {
            return assume("The caller had spent nothing that day.", new Lookups.Standing(BigDecimal.ZERO, null));
        } else if (query instanceof Lookups.Circuit circuit) {
            return assume("The circuit " + circuit.name() + " was closed.", LiveModelCalls.closed(circuit.name()));
        } else if (query instanceof AgentCall call) {
            return assume(
                    "The risk agent " + call.agent() + " would have allowed it.",
                    new AgentReply(AgentReply.Verdict.ALLOW, null, null, null));
        } else if (query instanceof Lookups.Tools) {
            return assume("No tool was switched off.", new Lookups.ToolStates(List.of()));
        } else if (query instanceof Lookups.Score) {
            return assume("No earlier risk score was known.", new Lookups.LastScore(null, Duration.ZERO));
        } else if (query instanceof Lookups.AnyPayee) {
            boolean seen = valuesOf(Lookups.PayeeMatches.class)
                    .anyMatch(found -> !found.matches().isEmpty());
            return assume("The caller had only the payees that the run had seen.", new Lookups.Presence(seen));
        } else if (query instanceof Lookups.Today) {
            return assume("Days were read in UTC.", new Lookups.LocalDay(dayOfRun(), "UTC"));
        } else if (query instanceof Lookups.Reference) {
            return assume("The reference was free.", new Lookups.ReferenceHolder(null, null));
        } else if (query instanceof Lookups.Totals) {
            return assume("Nothing had been paid.", new Lookups.Sums(null, null, List.of(), null));
        } else if (query instanceof Lookups.InDocument) {
            return assume("The document did not hold the model's values.", new Lookups.DocumentValues(List.of()));
        }
        return assume(
                "The model gave no answer to a call that the run never made.",
                ModelReply.failed(ModelReply.Cause.UNREACHABLE, "It was not asked."));
    }

    private LocalDate dayOfRun() {
        try {
            return LocalDate.parse(today);
        } catch (DateTimeParseException edited) {
            return LocalDate.EPOCH;
        }
    }

    /** A run that searched its text for payees has recorded every payee that the text can name. */
    private List<Payee> payees(Lookups.Payees lookup) {
        List<Payee> known = valuesOf(Lookups.PayeeMatches.class)
                .flatMap(found -> found.matches().stream())
                .distinct()
                .filter(payee -> lookup.anywhere()
                        ? Names.mentionsAny(lookup.words(), payee.names())
                        : Names.isOneOf(lookup.words(), payee.names()))
                .toList();
        if (!known.isEmpty()
                || recorded.stream()
                        .anyMatch(answer -> answer.query() instanceof Lookups.Payees asked && asked.anywhere())) {
            return known;
        }
        return lookup.anywhere()
                ? assume("The text mentions no other payee.", List.of())
                : assume(
                        "\"" + lookup.words() + "\" was in the payee directory.",
                        List.of(new Payee(lookup.words(), lookup.words(), List.of(), "assumed")));
    }

    /** A summary has no payee or reference, so those two filters must be the ones that found it. */
    private List<PaymentSummary> payments(Lookups.Payments lookup) {
        return recorded.stream()
                .filter(answer -> answer.query() instanceof Lookups.Payments asked
                        && (lookup.payee() == null
                                || (asked.payee() != null && LabelledText.samePayee(lookup.payee(), asked.payee())))
                        && (lookup.reference() == null || lookup.reference().equals(asked.reference())))
                .flatMap(answer -> ((Lookups.PaymentMatches) answer.value()).matches().stream())
                .filter(payment -> (lookup.paymentId() == null || payment.id().equals(lookup.paymentId()))
                        && (lookup.status() == null || payment.status() == lookup.status())
                        && (lookup.kind() == null || payment.kind() == lookup.kind()))
                .distinct()
                .limit(Math.max(0, lookup.limit()))
                .toList();
    }

    private <T> Stream<T> valuesOf(Class<T> type) {
        return recorded.stream()
                .map(RecordedDecision.Answer::value)
                .filter(type::isInstance)
                .map(type::cast);
    }

    private <T> T assume(String what, T answer) {
        made.add(what);
        return answer;
    }
}
