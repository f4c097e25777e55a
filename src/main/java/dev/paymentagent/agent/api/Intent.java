package dev.paymentagent.agent.api;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import org.jspecify.annotations.Nullable;

/** The one movement of money that a run may end in, resolved against the directory and the ledger. */
public record Intent(
        PaymentKind kind,
        Money money,
        @Nullable Payee payee,
        @Nullable String refundOf) {

    public @Nullable String payeeId() {
        return payee == null ? null : payee.id();
    }
}
