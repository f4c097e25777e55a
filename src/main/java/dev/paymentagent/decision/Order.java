package dev.paymentagent.decision;

import dev.paymentagent.payment.Money;
import org.jspecify.annotations.Nullable;

/** One payment to make now. {@code payee} is the caller's wording at first, and the directory's id once it is found. */
public record Order(Money money, @Nullable String payee) implements AgentRequest.Command {

    @Override
    public String text() {
        return "Pay " + describe();
    }

    /** For example, "50.00 USD to dana". */
    public String describe() {
        return money + (payee == null ? "" : " to " + payee);
    }
}
