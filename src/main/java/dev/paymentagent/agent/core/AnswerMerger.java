package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.amounts.AmountScanner;
import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.api.Question.Field;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.agent.language.AmountCandidates;
import dev.paymentagent.agent.language.Analysis;
import dev.paymentagent.agent.language.AnswerReader;
import dev.paymentagent.agent.language.DayReader;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.util.Currency;
import java.util.List;
import java.util.Optional;

/**
 * Adds an answer's words to the conversation's draft. Whatever code cannot read whole leaves the draft in need of
 * confirmation. No model is asked, and the texts of the turns are never joined.
 */
final class AnswerMerger {

    private final RunContext run;
    private final AgentRequest.Answer answer;
    private final DraftBuilder draft;
    private final Currency defaultCurrency;
    private List<Payee> possiblePayees = List.of();
    private String problem = "";

    AnswerMerger(RunContext run, AgentRequest.Answer answer, DraftBuilder draft) {
        this.run = run;
        this.answer = answer;
        this.draft = draft;
        // "$" means the dollar that the conversation is already in.
        this.defaultCurrency = requireNonNullElse(
                answer.question().draft().currency(), run.policy().defaultCurrency());
    }

    void merge() {
        Question asked = answer.question();
        Optional<PaymentKind> direction = AnswerReader.directionIn(answer.text());
        if (direction.isPresent()) {
            draft.setKind(direction.get());
        } else if (AnswerReader.saysYes(answer.text())) {
            // The question was not one for yes or no, so the only choice is spelled out first.
            if (asked.choices().size() == 1) {
                draft.set(
                        asked.choices().get(0).intent(), asked.choices().get(0).evidence());
                draft.lack(Field.CONFIRMATION);
            }
        } else if (DayReader.isOnlyADay(answer.text())) {
            draft.lack(Field.CONFIRMATION);
        } else if (!readAsCurrency()) {
            readAsOrder();
        }
    }

    /** The payees that the answer may name. */
    List<Payee> possiblePayees() {
        return possiblePayees;
    }

    /** A question about the answer itself, or empty if it raised none. */
    String problem() {
        return problem;
    }

    private boolean readAsCurrency() {
        if (!draft.missing().contains(Field.CURRENCY)) {
            return false;
        }
        List<Currency> named =
                AmountScanner.currenciesNamedBy(answer.text(), run.policy().defaultCurrency());
        if (named.size() != 1) {
            return false;
        }
        draft.setCurrency(named.get(0));
        return true;
    }

    private void readAsOrder() {
        List<Payee> mentioned = run.mentionedPayees();
        List<String> names =
                mentioned.stream().flatMap(payee -> payee.names().stream()).toList();
        Analysis alone = OrderReader.analyse(answer.text(), defaultCurrency, names);
        String order = AnswerReader.asOrder(answer.text(), draft.draft().kind(), alone);
        boolean hasVerb = order.equals(answer.text());
        Analysis analysis = hasVerb ? alone : OrderReader.analyse(order, defaultCurrency, names);
        Reading reading = analysis.reading();
        ReasonToAsk reason = reading.reasonToAsk();
        boolean whole = analysis.understood()
                && reading.source() == null
                && (reason == null || (reason == ReasonToAsk.NO_AMOUNT && analysis.clearApartFromAmount()));
        if (whole && hasVerb && reason == null && isComplete(reading)) {
            // The caller has stated the order afresh, so earlier doubts about it are settled.
            draft.dismiss(Field.CONFIRMATION);
        }
        if (hasVerb || !reading.paymentIds().isEmpty()) {
            draft.setKind(reading.kind());
        }
        boolean gaveAmount = readAmount(order, analysis, whole);
        if (whole
                && hasVerb
                && reading.kind() == PaymentKind.REFUND
                && !gaveAmount
                && draft.missing().contains(Field.AMOUNT)) {
            // It now asks for everything, where the earlier turn spoke of a part.
            draft.refundInFull();
            draft.lack(Field.CONFIRMATION);
        }
        readPayee(reading, mentioned, whole);
        if (reading.paymentIds().size() == 1) {
            draft.setPaymentId(reading.paymentIds().get(0));
        }
        boolean gaveNothing =
                !gaveAmount && reading.payee() == null && reading.paymentIds().isEmpty();
        if (!whole || gaveNothing) {
            draft.lack(Field.CONFIRMATION);
            problem = reason != null && reason.forbidsPayment() && reason != ReasonToAsk.NO_AMOUNT
                    ? analysis.question()
                    : problem;
        }
    }

    private boolean isComplete(Reading order) {
        if (order.kind() == PaymentKind.REFUND) {
            return !order.paymentIds().isEmpty();
        }
        return order.payee() != null || (draft.payee() == null && run.document() == null);
    }

    private boolean readAmount(String order, Analysis analysis, boolean whole) {
        List<AmountCandidate> amounts = AmountCandidates.in(order, analysis, defaultCurrency);
        if (amounts.isEmpty()) {
            return false;
        }
        if (!whole || analysis.reading().amount() == null) {
            boolean currencyUnknown = draft.missing().contains(Field.CURRENCY)
                    && amounts.stream().allMatch(one -> one.amount().currency() == null);
            draft.offerAmounts(amounts, defaultCurrency);
            if (currencyUnknown) {
                draft.lack(Field.CURRENCY);
            }
            draft.lack(Field.CONFIRMATION);
            return true;
        }
        Amount amount = analysis.reading().amount();
        if (amount.currency() != null) {
            draft.setCurrency(amount.currency());
            // The earlier turn named another currency.
            if (!amount.currency().equals(defaultCurrency)
                    && !defaultCurrency.equals(run.policy().defaultCurrency())) {
                draft.lack(Field.CONFIRMATION);
            }
        }
        draft.setAmount(amount.value(), analysis.amounts().getOrDefault(amount, answer.text()));
        return true;
    }

    private void readPayee(Reading reading, List<Payee> mentioned, boolean whole) {
        String stated = reading.payee();
        List<Payee> named = stated == null ? List.of() : run.payeesNamed(stated);
        possiblePayees = named.isEmpty() ? mentioned : named;
        if (possiblePayees.size() == 1) {
            draft.setPayee(possiblePayees.get(0), requireNonNullElse(stated, answer.text()));
            if (named.isEmpty()) {
                draft.lack(Field.CONFIRMATION);
            }
        } else if (!possiblePayees.isEmpty()
                || (stated != null
                        && whole
                        && draft.payee() == null
                        && draft.draft().kind() != PaymentKind.REFUND)) {
            draft.lack(Field.PAYEE);
            problem = possiblePayees.isEmpty()
                    ? "\"" + stated + "\" is not in the payee directory. Who should be paid?"
                    : "";
        } else if (stated != null) {
            // The earlier payee is kept, but these words may have named another.
            draft.lack(Field.CONFIRMATION);
        }
    }
}
