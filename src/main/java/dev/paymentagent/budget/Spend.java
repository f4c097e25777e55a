package dev.paymentagent.budget;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentTerms;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A payment, as budgets see it. Its amount and its place in the count can be taken and given back separately.
 *
 * @param payee null when the money goes to the merchant
 * @param payments 1, or 0 if only the amount is meant
 */
public record Spend(
        String paymentId,
        String caller,
        String customer,
        @Nullable String payee,
        PaymentKind kind,
        Money money,
        int payments,
        Instant at) {

    public static Spend of(String paymentId, PaymentTerms terms, Instant at) {
        return new Spend(
                paymentId, terms.caller(), terms.payer().customer(), terms.payee(), terms.kind(), terms.money(), 1, at);
    }

    public Spend madeAt(Instant other) {
        return new Spend(paymentId, caller, customer, payee, kind, money, payments, other);
    }

    public Spend amountOnly() {
        return new Spend(paymentId, caller, customer, payee, kind, money, 0, at);
    }

    public Spend countOnly() {
        return new Spend(paymentId, caller, customer, payee, kind, Money.ofMinor(0, money.currency()), payments, at);
    }
}
