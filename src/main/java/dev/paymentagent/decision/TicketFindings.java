package dev.paymentagent.decision;

import dev.paymentagent.decision.Alternatives.Option;
import dev.paymentagent.decision.Alternatives.Support;
import dev.paymentagent.decision.Findings.Doubt;
import dev.paymentagent.decision.Findings.Reach;
import dev.paymentagent.language.Amount;
import dev.paymentagent.language.Analysis;
import dev.paymentagent.language.Analysis.Trait;
import dev.paymentagent.language.Calculations;
import dev.paymentagent.language.Reading;
import dev.paymentagent.language.ReasonToAsk;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentSummary;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a customer's ticket may ask for. Every charge comes from that customer's own, whatever the text names. */
final class TicketFindings {

    private static final Pattern BILLS = Pattern.compile("(?i)(?:please )?(?:bill|charge) ");
    private static final int MAX_WORDS = 5;
    private static final int MAX_CHARGES = 20;

    private TicketFindings() {}

    static boolean ordersCharge(String words, Analysis text) {
        return text.reading().kind() == PaymentKind.CHARGE
                && (text.is(Trait.PARSED) || BILLS.matcher(words).lookingAt());
    }

    /** A customer often asks for a refund in the form of a question. */
    static boolean asksForRefund(Analysis text) {
        return text.kinds().contains(PaymentKind.REFUND) && !text.is(Trait.NO_ORDER);
    }

    /** The charges that the text names come first. One that it does not name is never certain, even if it is the only one. */
    static List<Option<PaymentSummary>> charges(RunContext run, Analysis text) {
        Reading reading = text.reading();
        List<PaymentSummary> listed = run.payments(new Lookups.Charges(null, null));
        List<String> labelled = Stream.concat(reading.paymentIds().stream(), Stream.ofNullable(reading.reference()))
                .distinct()
                .limit(MAX_WORDS)
                .toList();
        Map<String, Option<PaymentSummary>> named = new LinkedHashMap<>();
        boolean allFound = true;
        for (String word : Stream.concat(labelled.stream(), text.codes().stream())
                .distinct()
                .toList()) {
            List<PaymentSummary> matches = listed.stream()
                    .filter(charge -> charge.hasId(word) || charge.isOfOrder(word))
                    .toList();
            if (matches.isEmpty() && labelled.contains(word)) {
                // It may be older than those that were listed.
                matches = run.chargesNamed(word);
                allFound &= !matches.isEmpty();
            }
            matches.forEach(charge -> named.putIfAbsent(charge.id(), new Option<>(charge, Support.POSSIBLE, word)));
        }
        boolean sure = named.size() == 1
                && allFound
                && !labelled.isEmpty()
                && reading.reasonToAsk() != ReasonToAsk.SEVERAL_ORDERS;
        Support unnamed = named.isEmpty() && labelled.isEmpty() ? Support.POSSIBLE : Support.IF_PROPOSED;
        return Stream.concat(
                        named.values().stream()
                                .map(one -> new Option<>(
                                        one.value(), sure ? Support.CERTAIN : Support.POSSIBLE, one.words())),
                        listed.stream()
                                .filter(charge -> !named.containsKey(charge.id())
                                        && charge.refundable().minorUnits() > 0)
                                .sorted(Comparator.comparing(charge -> !statesAmountOf(text, charge)))
                                .map(charge -> new Option<>(charge, unnamed, "")))
                .limit(MAX_CHARGES)
                .toList();
    }

    /** A ticket is seldom an order that the grammar reads whole. Its refunds are then offered, and none is paid unasked. */
    static Findings widen(RunContext run, Findings found) {
        Analysis text = run.analysis();
        if (text.is(Trait.PARSED) && !text.is(Trait.NO_ORDER)) {
            return found;
        }
        TextFindings words = new TextFindings(run, text);
        List<Option<PaymentSummary>> charges = charges(run, text);
        boolean deducts = text.is(Trait.DEDUCTION);
        List<Option<Amount>> amounts = words.amountsOf(charges, deducts).stream()
                .map(TicketFindings::forTicket)
                .toList();
        boolean ordersRefund = text.is(Trait.ORDERS) && text.kinds().equals(List.of(PaymentKind.REFUND));
        Alternatives parts = new Alternatives(
                List.of(new Option<>(PaymentKind.REFUND, ordersRefund ? Support.CERTAIN : Support.POSSIBLE, "")),
                amounts,
                List.of(),
                List.of(),
                charges,
                deducts
                        ? List.of()
                        : shares(
                                words.shares(),
                                (!text.is(Trait.NAMED_PART) || isChargedTwice(charges))
                                        && Alternatives.offered(amounts).isEmpty()));
        return new Findings(parts, doubt(text, words.doubtInWords(), parts), found.times(), null);
    }

    /** In a ticket, a number with no currency is seldom money, as "one of the two" shows. Only the model may propose it. */
    private static Option<Amount> forTicket(Option<Amount> amount) {
        return amount.value().currency() == null && amount.support() != Support.CERTAIN
                ? new Option<>(amount.value(), Support.IF_PROPOSED, amount.words())
                : amount;
    }

    /** All that is left of a charge is offered unless the text names a part or gives an amount. The model may always propose it. */
    private static List<Option<Optional<Calculations.Share>>> shares(
            List<Option<Optional<Calculations.Share>>> stated, boolean offerAll) {
        return Alternatives.offered(stated).isEmpty()
                ? List.of(new Option<>(Optional.empty(), offerAll ? Support.POSSIBLE : Support.IF_PROPOSED, ""))
                : stated;
    }

    /** Then "one of them" means a whole charge. */
    private static boolean isChargedTwice(List<Option<PaymentSummary>> charges) {
        List<Money> named = charges.stream()
                .filter(one -> !one.words().isEmpty())
                .map(one -> one.value().money())
                .toList();
        return Set.copyOf(named).size() < named.size();
    }

    private static Doubt doubt(Analysis text, @Nullable Doubt inWords, Alternatives parts) {
        Reach reach = text.is(Trait.NO_ORDER)
                ? text.is(Trait.REPORTS) ? Reach.CHOICES_WITHOUT_MODEL : Reach.NO_CHOICES
                : text.is(Trait.LATER) ? Reach.NO_CHOICES : Reach.WHOLE_ORDER;
        String question = Alternatives.offered(parts.payments()).isEmpty()
                ? "No charge of this customer matches. What is the order number of the one to refund?"
                : "Should a charge of this customer be refunded? If so, which one, and how much of it?";
        return new Doubt(question, reach, inWords == null ? null : inWords.settledBy(), null);
    }

    private static boolean statesAmountOf(Analysis text, PaymentSummary charge) {
        return text.amounts().stream().anyMatch(one -> one.amount().value().compareTo(charge.amount()) == 0);
    }
}
