package dev.paymentagent.ledger;

import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.run.IdempotencyKey;
import org.jspecify.annotations.Nullable;

/**
 * The part of a payment that is frozen at its first commit. An approver approves exactly this.
 *
 * @param payeeName null in a payment that was rebuilt from the provider's books, or made by release 0.1.0
 * @param referenceHash outlives {@code reference} in a payment rebuilt from the provider's books
 */
public record PaymentTerms(
        String runId,
        String caller,
        PaymentKind kind,
        Money money,
        Payer payer,
        @Nullable String payee,
        @Nullable String payeeName,
        @Nullable String destination,
        @Nullable String refundOf,
        @Nullable String chargeProviderId,
        @Nullable String reference,
        @Nullable String referenceHash,
        @Nullable IdempotencyKey key,
        DecidedBy decidedBy) {}
