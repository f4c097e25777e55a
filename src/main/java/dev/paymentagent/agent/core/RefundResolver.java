package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.support.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the payment to refund. The request must name it, or a look-up must match it and no other. */
final class RefundResolver {

    private RefundResolver() {}

    static Outcome fromFields(RunContext run, AgentRequest.Refund refund) {
        Amount amount = refund.amount() == null ? null : new Amount(refund.amount(), null);
        return ofPayment(run, refund.paymentId(), amount);
    }

    /** With no amount, it refunds all that is left. */
    static Outcome ofPayment(RunContext run, String paymentId, @Nullable Amount amount) {
        return resolve(run, new Lookups.Payments(paymentId, null, null, null, null, 1), amount);
    }

    /** @param singleMatch the one payment that the model's look-up found. It is used only if the text identifies none */
    static Outcome fromText(RunContext run, @Nullable String singleMatch) {
        Reading reading = run.reading();
        if (reading.paymentIds().size() > 1) {
            return run.askToChoose(reading.paymentIds(), "The text names several payments. Which is to be refunded?");
        }
        String id = reading.paymentIds().stream().findFirst().orElse(null);
        // A name that the grammar took for something else still says which payment is meant.
        List<Payee> mentioned = reading.payee() == null ? run.mentionedPayees() : List.of();
        if (mentioned.size() > 1) {
            return run.askToChoose(mentioned, "The text mentions several payees. Which payment is to be refunded?");
        }
        String payee = mentioned.isEmpty() ? reading.payee() : mentioned.get(0).id();
        if (id == null && payee == null && reading.reference() == null) {
            id = singleMatch;
        }
        PaymentStatus status = id == null ? PaymentStatus.SUCCEEDED : null;
        Lookups.Payments lookup = new Lookups.Payments(id, payee, reading.reference(), status, PaymentKind.CHARGE, 2);
        return RulesReader.askIfSourceIsNamed(run).orElseGet(() -> resolve(run, lookup, reading.amount()));
    }

    private static Outcome resolve(RunContext run, Lookups.Payments lookup, @Nullable Amount amount) {
        Lookups.PaymentMatches found = run.ask(lookup);
        if (found.failed()) {
            return PaymentAnswers.LEDGER_DOWN;
        }
        if (found.matches().size() != 1) {
            String problem = found.matches().isEmpty() ? "No payment matches." : "Several payments match.";
            return run.askToChoose(found.matches(), problem + " What is the id of the payment to refund?");
        }
        PaymentSummary payment = found.matches().get(0);
        if (amount != null && amount.currency() != null && !payment.currency().equals(amount.currency())) {
            return Outcome.clarify(
                    "That payment was in " + payment.currency() + ". How much of it should be refunded?");
        }
        Money money;
        try {
            money = amount == null ? payment.refundable() : new Money(amount.value(), payment.currency());
        } catch (InvalidInputException unpayable) {
            return run.hasText()
                    ? Outcome.clarify("The " + unpayable.getMessage() + ". How much should be refunded?")
                    : Outcome.refuse(ErrorCode.INVALID_REQUEST, requireNonNull(unpayable.getMessage()));
        }
        if (money.minorUnits() == 0 || money.exceeds(payment.refundable().amount())) {
            return PolicyRules.deny(run, PolicyRules.overRefundable(money, payment.refundable()));
        }
        return Outcome.pay(new Intent.Refund(money, payment.id()));
    }
}
