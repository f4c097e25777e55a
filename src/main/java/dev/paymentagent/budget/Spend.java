package dev.paymentagent.budget;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A payment, as budgets see it.
 *
 * @param payee null when the money goes to the merchant
 * @param at when it was let through. For a held payment, that is when it was approved
 */
public record Spend(String caller, @Nullable String payee, PaymentKind kind, Money money, Instant at) {}
