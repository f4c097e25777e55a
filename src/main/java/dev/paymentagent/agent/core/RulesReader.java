package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.language.Amount;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Proposes from the grammar's reading alone. It serves when there is no model, and when the models are down. */
final class RulesReader {

    private RulesReader() {}

    static Outcome propose(RunContext run) {
        run.readBy(DecidedBy.RULES);
        Reading reading = run.reading();
        if (reading.asksAboutPayments()) {
            return PaymentQuestions.lookUp(run);
        }
        if (reading.reasonToAsk() != null) {
            return Outcome.clarify(reading.reasonToAsk().question());
        }
        if (reading.kind() == PaymentKind.REFUND) {
            return RefundResolver.fromText(run, null);
        }
        return charge(run, reading.payee());
    }

    /** The charge that the text states. Its amount is the text's own, whoever proposed it. */
    static Outcome charge(RunContext run, @Nullable String payee) {
        Amount amount = run.reading().amount();
        if (amount == null || amount.value().signum() <= 0) {
            return Outcome.clarify("What amount, above zero, should be paid?");
        }
        Order order;
        try {
            Currency currency =
                    requireNonNullElse(amount.currency(), run.policy().defaultCurrency());
            order = new Order(new Money(amount.value(), currency), payee);
        } catch (InvalidInputException unpayable) {
            return Outcome.clarify("The " + unpayable.getMessage() + ". What amount should be paid?");
        }
        Outcome ruling = PayeeResolver.address(run, order);
        return ruling.intent() == null ? ruling : statedSource(run).orElse(ruling);
    }

    static Optional<Outcome> statedSource(RunContext run) {
        return Optional.ofNullable(run.reading().source())
                .map(source -> Outcome.clarify("The text names a source of funds, \"" + source
                        + "\", which text cannot choose. Should the payment method on file be used?"
                        + " If so, leave the source out."));
    }
}
