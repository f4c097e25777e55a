package dev.paymentagent.agent.core;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a proposal from the grammar's reading alone. It is used when no model is configured, or none answers. */
final class RulesReader {

    private RulesReader() {}

    static Outcome propose(RunContext run) {
        run.setDecidedBy(DecidedBy.RULES);
        Reading reading = run.reading();
        if (reading.asksAboutPayments()) {
            return PaymentAnswers.lookUp(run);
        }
        if (reading.reasonToAsk() != null) {
            return Outcome.clarify(run.analysis().question());
        }
        if (reading.kind() == PaymentKind.REFUND) {
            return RefundResolver.fromText(run, null);
        }
        return charge(run, reading.payee());
    }

    /** The charge that the text states. The amount comes from the text even when a model proposed the charge. */
    static Outcome charge(RunContext run, @Nullable String payee) {
        Amount amount = run.reading().amount();
        if (amount == null || amount.value().signum() <= 0) {
            return Outcome.clarify("What amount, above zero, should be paid?");
        }
        Order order;
        try {
            order = new Order(
                    new Money(amount.value(), amount.currencyOr(run.policy().defaultCurrency())), payee);
        } catch (InvalidInputException unpayable) {
            return Outcome.clarify("The " + unpayable.getMessage() + ". What amount should be paid?");
        }
        return PayeeResolver.resolve(run, order)
                .ifPayable(charge -> askIfSourceIsNamed(run).orElse(charge));
    }

    static Optional<Outcome> askIfSourceIsNamed(RunContext run) {
        return Optional.ofNullable(run.reading().source())
                .map(source -> Outcome.clarify("The text names a source of funds, \"" + source
                        + "\", which text cannot choose. Should the payment method on file be used?"));
    }
}
