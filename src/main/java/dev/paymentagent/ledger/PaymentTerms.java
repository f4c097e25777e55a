package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Document;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.budget.Spend;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.support.Ids;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The part of a payment that never changes once it is stored. An approver approves exactly this.
 *
 * @param payeeName null in a payment that was rebuilt from the provider's books, or made by release 0.1.0
 * @param referenceHash may be all that is left of the reference in a payment rebuilt from the provider's books
 * @param invoiceHash likewise for the invoice number
 * @param destination on a refund, the account that the money is taken back from. Null if it is taken from the merchant
 * @param applicationFee on a refund, that of its charge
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
        @Nullable String invoiceNumber,
        @Nullable String invoiceHash,
        @Nullable String memo,
        @Nullable IdempotencyKey key,
        DecidedBy decidedBy,
        Origin origin,
        @Nullable String onBehalfOf,
        @Nullable Money applicationFee,
        @Nullable PaidDocument document) {

    /**
     * The document that a charge pays.
     *
     * @param numberGuessed whether the invoice number is missing, or is only a guess
     * @param year the year in which it was issued, if it says
     */
    public record PaidDocument(
            String sha256, boolean numberGuessed, @Nullable Integer year) {}

    Spend spentAt(String paymentId, Instant instant) {
        return new Spend(paymentId, caller, payee, kind, money, 1, instant);
    }

    static PaymentTerms ofCharge(DecidedRun decided, Intent intent) {
        AgentRequest request = decided.request();
        Payee payee = intent.payee();
        Document document = decided.decision().document();
        String stated = request.details().invoiceNumber() != null
                ? request.details().invoiceNumber()
                : decided.decision().invoiceNumber();
        String number = stated != null || document == null ? stated : document.number();
        return new PaymentTerms(
                decided.id(),
                request.caller(),
                PaymentKind.CHARGE,
                intent.money(),
                requireNonNull(request.payer()),
                payee == null ? null : payee.id(),
                payee == null ? null : payee.name(),
                payee == null ? null : payee.account(),
                null,
                null,
                request.reference(),
                ReferenceRepository.hash(request.reference()),
                number,
                InvoiceCopies.hash(intent.payeeId(), number),
                request.details().memo(),
                decided.submission().key(),
                decided.decision().decidedBy(),
                Origin.SERVICE,
                payee == null || payee.onBehalfOf() == null ? null : payee.account(),
                payee == null || payee.applicationFee() == null
                        ? null
                        : payee.applicationFee().on(intent.money()).orElse(null),
                document == null
                        ? null
                        : new PaidDocument(
                                document.sha256(),
                                number == null
                                        || (stated == null && document.notes().numberGuessed()),
                                document.notes().year()));
    }

    /** A refund has the payer and the payee of its charge. */
    static PaymentTerms ofRefund(DecidedRun decided, Intent intent, Payment charge, boolean fromPayee) {
        AgentRequest request = decided.request();
        PaymentTerms original = charge.terms();
        return new PaymentTerms(
                decided.id(),
                request.caller(),
                PaymentKind.REFUND,
                intent.money(),
                original.payer(),
                original.payee(),
                original.payeeName(),
                fromPayee ? original.destination() : null,
                charge.id(),
                charge.providerId(),
                request.reference(),
                ReferenceRepository.hash(request.reference()),
                null,
                null,
                request.details().memo(),
                decided.submission().key(),
                decided.decision().decidedBy(),
                Origin.SERVICE,
                null,
                fromPayee ? original.applicationFee() : null,
                null);
    }

    /** An outside refund belongs to the caller of its charge. */
    static PaymentTerms ofOutsideRefund(ProviderEntry refund, Payment charge) {
        PaymentTerms original = charge.terms();
        return new PaymentTerms(
                runIdOf(refund),
                original.caller(),
                PaymentKind.REFUND,
                refund.money(),
                original.payer(),
                original.payee(),
                original.payeeName(),
                original.destination(),
                charge.id(),
                charge.providerId(),
                null,
                null,
                null,
                null,
                null,
                null,
                DecidedBy.REQUEST,
                Origin.OUTSIDE,
                null,
                null,
                null);
    }

    /** A charge may have been made with no saved customer. A refund needs none. */
    public static PaymentTerms ofAdopted(
            ProviderEntry charge,
            String caller,
            @Nullable Payee payee,
            @Nullable String reference,
            @Nullable String memo) {
        return new PaymentTerms(
                runIdOf(charge),
                caller,
                PaymentKind.CHARGE,
                charge.money(),
                requireNonNullElse(charge.payer(), Payer.NONE),
                payee == null ? null : payee.id(),
                payee == null ? null : payee.name(),
                charge.destination(),
                null,
                null,
                reference,
                ReferenceRepository.hash(reference),
                null,
                null,
                memo,
                null,
                DecidedBy.REQUEST,
                Origin.ADOPTED,
                null,
                charge.applicationFee(),
                null);
    }

    private static String runIdOf(ProviderEntry entry) {
        return Ids.derived("run", entry.createdAt(), entry.providerId());
    }
}
