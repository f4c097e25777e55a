package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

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
import dev.paymentagent.payment.Payer;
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

/** Finds what a text that comes with a customer may ask for. Every charge is that customer's own, whatever the text names. */
final class TicketFindings {

    /** "Pay" and "send" are not among these, because a customer who writes them means the other direction. */
    private static final Pattern BILLS = Pattern.compile(
            "(?i)(?:please )?(?:(?:bill|charge|collect) (?!(?:of|on|for|is|was) )|(?:process|take) (?:a )?payment )");

    private static final int MAX_LABELLED = 5;
    private static final int MAX_CHARGES = 20;

    private TicketFindings() {}

    /** Whether the words are an order to move the customer's money to us or to a payee. Any others are a ticket. */
    static boolean ordersCharge(String words, Analysis text) {
        return (text.is(Trait.PARSED) && text.reading().kind() == PaymentKind.CHARGE)
                || (BILLS.matcher(words).lookingAt() && !text.amounts().isEmpty() && !text.is(Trait.ABOUT_REFUND));
    }

    /** A customer often asks for a refund in the form of a question. */
    static boolean asksForRefund(Analysis text) {
        return text.is(Trait.ABOUT_REFUND) || (text.kinds().contains(PaymentKind.REFUND) && !text.is(Trait.NO_ORDER));
    }

    /** @param found what the text would mean with no customer beside it */
    static Findings of(RunContext run, Findings found) {
        return run.billsCustomer() ? ofBill(run, found) : ofTicket(run, found);
    }

    /**
     * A text that labels an order number or gives an id means those charges alone. Any other text may mean any charge. Those
     * whose number or amount it has come first, and none is certain.
     */
    static List<Option<PaymentSummary>> charges(RunContext run, Analysis text) {
        Reading reading = text.reading();
        List<PaymentSummary> listed = run.payments(new Lookups.Charges(null, null));
        List<String> labelled = Stream.concat(reading.paymentIds().stream(), Stream.ofNullable(reading.reference()))
                .limit(MAX_LABELLED)
                .toList();
        Map<String, Option<PaymentSummary>> found = new LinkedHashMap<>();
        boolean allFound = true;
        for (String word : Stream.concat(labelled.stream(), text.codes().stream())
                .distinct()
                .toList()) {
            // A label may be joined to its number, as in "no.4790".
            String number = word.replaceFirst("^\\p{L}+\\.", "");
            List<PaymentSummary> matches = listed.stream()
                    .filter(charge -> charge.hasId(word) || charge.isOfOrder(word) || charge.isOfOrder(number))
                    .toList();
            if (matches.isEmpty() && labelled.contains(word)) {
                // It may be older than those that were listed.
                matches = run.chargesNamed(word);
                allFound &= !matches.isEmpty();
            }
            matches.forEach(charge -> found.putIfAbsent(charge.id(), new Option<>(charge, Support.POSSIBLE, word)));
        }
        if (labelled.isEmpty()) {
            listed.stream()
                    .filter(charge -> charge.refundable().minorUnits() > 0)
                    .sorted(Comparator.comparing(charge -> !statesAmountOf(text, charge)))
                    .forEach(charge -> found.putIfAbsent(charge.id(), new Option<>(charge, Support.POSSIBLE, "")));
        }
        boolean sure = !labelled.isEmpty()
                && allFound
                && found.size() == 1
                && reading.reasonToAsk() != ReasonToAsk.SEVERAL_ORDERS;
        return found.values().stream()
                .limit(MAX_CHARGES)
                .map(one -> sure ? new Option<>(one.value(), Support.CERTAIN, one.words()) : one)
                .toList();
    }

    private static Findings ofBill(RunContext run, Findings found) {
        Payer payer = run.request().payer();
        boolean willBeRefused = payer == null
                ? run.request().possiblePayers().isEmpty()
                : !requireNonNull(run.request().scope()).includes(payer);
        if (willBeRefused
                || BILLS.matcher(run.text()).lookingAt()
                || (found.doubt() != null && found.doubt().reach() == Reach.NO_CHOICES)) {
            return found;
        }
        return new Findings(
                found.parts(),
                new Doubt(
                        "This would charge the customer, and not pay them. Should the customer be charged?",
                        Reach.WHOLE_ORDER),
                found.times(),
                null);
    }

    /** A ticket is seldom an order that the grammar reads whole. Its refunds are then offered, and none is paid unasked. */
    private static Findings ofTicket(RunContext run, Findings found) {
        Analysis text = run.analysis();
        if (text.isWholeOrder()
                && text.amounts().stream().allMatch(one -> one.amount().currency() != null)) {
            return found.parts().missing().contains(Question.Field.PAYMENT_ID)
                    ? new Findings(
                            found.parts(),
                            new Doubt(
                                    question(found.parts(), "Which charge should be refunded?"), Reach.MISSING_FIELDS),
                            found.times(),
                            null)
                    : found;
        }
        TextFindings words = new TextFindings(run, text);
        List<Option<PaymentSummary>> charges = charges(run, text);
        List<Option<Amount>> amounts = words.amountsOf(charges, text.is(Trait.DEDUCTS_AMOUNT)).stream()
                .map(TicketFindings::forTicket)
                .sorted(Comparator.comparing(amount -> amount.value().value()))
                .toList();
        boolean ordersRefund = text.is(Trait.ORDERS) && text.kinds().equals(List.of(PaymentKind.REFUND));
        Alternatives parts = new Alternatives(
                List.of(new Option<>(PaymentKind.REFUND, ordersRefund ? Support.CERTAIN : Support.POSSIBLE, "")),
                amounts,
                List.of(),
                List.of(),
                charges,
                shares(text, words, charges, amounts));
        Doubt inWords = words.doubtInWords();
        boolean offers = !text.is(Trait.REFUSES_REFUND)
                && (!text.is(Trait.NO_ORDER) || text.is(Trait.REPORTS) || text.is(Trait.ABOUT_REFUND));
        Doubt doubt = new Doubt(
                question(
                        parts,
                        offers
                                ? "Should a charge be refunded? If so, which one, and how much of it?"
                                : "This does not seem to ask for a refund. If it does, what is the order number and the amount?"),
                offers ? Reach.WHOLE_ORDER : Reach.NO_CHOICES,
                inWords == null || text.is(Trait.DEDUCTION) ? null : inWords.settledBy(),
                null);
        return new Findings(parts, doubt, found.times(), null);
    }

    /** In a ticket, a number with no currency is seldom money, as "one of the two" shows. Only the model may propose it. */
    private static Option<Amount> forTicket(Option<Amount> amount) {
        return amount.value().currency() == null && amount.support() != Support.CERTAIN
                ? new Option<>(amount.value(), Support.IF_PROPOSED, amount.words())
                : amount;
    }

    /** All that is left of a charge is offered only if the text gives no amount, keeps nothing back and names no part. */
    private static List<Option<Optional<Calculations.Share>>> shares(
            Analysis text, TextFindings words, List<Option<PaymentSummary>> charges, List<Option<Amount>> amounts) {
        if (text.is(Trait.DEDUCTION)) {
            return List.of();
        }
        List<Option<Optional<Calculations.Share>>> stated = Alternatives.offered(words.shares());
        if (!stated.isEmpty() || !Alternatives.offered(amounts).isEmpty()) {
            return stated;
        }
        boolean whole = !text.is(Trait.NAMED_PART) || isChargedTwice(charges);
        return List.of(new Option<>(Optional.empty(), whole ? Support.POSSIBLE : Support.IF_PROPOSED, ""));
    }

    /** Then "one of them" means a whole charge. */
    private static boolean isChargedTwice(List<Option<PaymentSummary>> charges) {
        List<Money> named = charges.stream()
                .filter(one -> !one.words().isEmpty())
                .map(one -> one.value().money())
                .toList();
        return Set.copyOf(named).size() < named.size();
    }

    private static String question(Alternatives parts, String aboutCharges) {
        return parts.payments().isEmpty()
                ? "No charge of this customer matches. What is the order number of the one to refund?"
                : aboutCharges;
    }

    private static boolean statesAmountOf(Analysis text, PaymentSummary charge) {
        return Stream.concat(text.amounts().stream(), text.otherNumbers().stream())
                .anyMatch(one -> one.amount().value().compareTo(charge.amount()) == 0);
    }
}
