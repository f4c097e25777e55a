package dev.paymentagent.decision;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.language.Amount;
import dev.paymentagent.language.Reading;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.run.Order;
import dev.paymentagent.run.Ruling;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Proposes from the grammar's reading alone. It serves when there is no model, and when the models are down. */
final class RulesReader {

    private RulesReader() {}

    static Ruling propose(Deliberation run) {
        run.readBy(DecidedBy.RULES);
        Reading reading = run.reading();
        if (reading.asksAboutPayments()) {
            return Answers.lookUp(run);
        }
        if (reading.doubt() != null) {
            return Ruling.clarify(reading.doubt().question());
        }
        if (reading.kind() == PaymentKind.REFUND) {
            return Refunds.fromText(run, null);
        }
        return charge(run, reading.payee());
    }

    /** The charge that the text states. Its amount is the text's own, whoever proposed it. */
    static Ruling charge(Deliberation run, @Nullable String payee) {
        Amount amount = run.reading().amount();
        if (amount == null || amount.value().signum() <= 0) {
            return Ruling.clarify("What amount, above zero, should be paid?");
        }
        Order order;
        try {
            Currency currency =
                    requireNonNullElse(amount.currency(), run.policy().defaultCurrency());
            order = new Order(new Money(amount.value(), currency), payee);
        } catch (InvalidInputException unpayable) {
            return Ruling.clarify("The " + unpayable.getMessage() + ". What amount should be paid?");
        }
        Ruling ruling = Directory.address(run, order);
        return ruling.intent() == null ? ruling : statedSource(run).orElse(ruling);
    }

    static Optional<Ruling> statedSource(Deliberation run) {
        return Optional.ofNullable(run.reading().source())
                .map(source -> Ruling.clarify("The text names a source of funds, \"" + source
                        + "\", which text cannot choose. Should the payment method on file be used?"
                        + " If so, leave the source out."));
    }
}
