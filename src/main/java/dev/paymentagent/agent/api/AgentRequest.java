package dev.paymentagent.agent.api;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.Payer;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asked for: exactly one of an instruction, an order and a refund.
 *
 * @param instruction already redacted, so the record equals what is decided on
 * @param payer null only where no charge can follow
 */
public record AgentRequest(
        String caller,
        @Nullable String instruction,
        @Nullable Order order,
        @Nullable Refund refund,
        @Nullable String reference,
        @Nullable Payer payer) {

    /** With no amount, it is for all that is left. */
    public record Refund(String paymentId, @Nullable BigDecimal amount) {}

    /** The request in one line, for people. */
    public String goal() {
        if (order != null) {
            return "Pay " + order.money() + (order.payee() == null ? "" : " to " + order.payee());
        }
        if (refund != null) {
            return "Refund " + (refund.amount() == null ? "" : refund.amount() + " of ") + refund.paymentId();
        }
        return requireNonNull(instruction);
    }
}
