package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.paymentagent.json.HasStoredForm;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import org.jspecify.annotations.Nullable;

/** The one movement of money that a run may end in, checked against the payee directory and the ledger. */
public sealed interface Intent extends HasStoredForm {

    record Charge(Money money, @Nullable Payee payee) implements Intent {}

    record Refund(Money money, String paymentId) implements Intent {}

    Money money();

    /** Null for a refund, and for a charge whose money goes to the merchant. */
    default @Nullable Payee payee() {
        return null;
    }

    default @Nullable String payeeId() {
        Payee payee = payee();
        return payee == null ? null : payee.id();
    }

    /** The id of the payment to refund, or null for a charge. */
    default @Nullable String refundOf() {
        return this instanceof Refund refund ? refund.paymentId() : null;
    }

    default PaymentKind kind() {
        return this instanceof Refund ? PaymentKind.REFUND : PaymentKind.CHARGE;
    }

    /** For example, "pay 50.00 USD to Dana Lee (dana)". */
    default String describe() {
        Payee payee = payee();
        return this instanceof Refund refund
                ? "refund " + money() + " of " + refund.paymentId()
                : "pay " + money() + (payee == null ? " to the merchant" : " to " + payee.describe());
    }

    record Stored(
            PaymentKind kind,
            Money money,
            @Nullable Payee payee,
            @Nullable String refundOf) {}

    @Override
    default Stored storedForm() {
        return new Stored(kind(), money(), payee(), refundOf());
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Intent from(Stored stored) {
        return switch (stored.kind()) {
            case CHARGE -> new Charge(stored.money(), stored.payee());
            case REFUND -> new Refund(stored.money(), requireNonNull(stored.refundOf()));
        };
    }
}
