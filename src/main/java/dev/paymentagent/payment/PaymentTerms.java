package dev.paymentagent.payment;

import org.jspecify.annotations.Nullable;

/** The part of a payment that never changes once it is stored. An approver approves exactly this. */
public record PaymentTerms(
        String runId,
        String caller,
        PaymentKind kind,
        Money money,
        Payer payer,
        Recipient recipient,
        @Nullable RefundedCharge charge,
        Labels labels,
        Source source,
        ProviderOptions options) {

    /**
     * Who gets a charge's money, or whom a refund takes it back from.
     *
     * @param payeeName null if it was not recorded, as in a payment that was rebuilt from the provider's books
     * @param destination the payee's account or IBAN. Null for the merchant, and for a refund that takes nothing from the payee
     * @param applicationFee on a refund, that of its charge
     * @param transfer set only on a bank payment
     */
    public record Recipient(
            @Nullable String payee,
            @Nullable String payeeName,
            @Nullable String destination,
            @Nullable String onBehalfOf,
            @Nullable Money applicationFee,
            @Nullable BankTransfer transfer) {

        public Recipient(
                @Nullable String payee,
                @Nullable String payeeName,
                @Nullable String destination,
                @Nullable String onBehalfOf,
                @Nullable Money applicationFee) {
            this(payee, payeeName, destination, onBehalfOf, applicationFee, null);
        }

        public static Recipient byBank(Payee payee, BankTransfer transfer) {
            return new Recipient(payee.id(), payee.name(), payee.accountOn(Rail.BANK), null, null, transfer);
        }

        public static Recipient of(@Nullable Payee payee, Money money) {
            return payee == null
                    ? new Recipient(null, null, null, null, null)
                    : new Recipient(
                            payee.id(),
                            payee.name(),
                            payee.account(),
                            payee.onBehalfOf() == null ? null : payee.account(),
                            payee.applicationFee() == null
                                    ? null
                                    : payee.applicationFee().on(money).orElse(null));
        }
    }

    public record RefundedCharge(String id, @Nullable String providerId) {}

    /**
     * How the payment came about.
     *
     * @param selfAdopted whether its caller adopted the charge in order to refund it. Unlike an operator's adoption, that gives the caller no lasting right to it
     */
    public record Source(
            @Nullable IdempotencyKey key,
            DecidedBy decidedBy,
            Origin origin,
            @Nullable String tokenId,
            boolean selfAdopted,
            @Nullable String batchId) {

        public Source(@Nullable IdempotencyKey key, DecidedBy decidedBy, Origin origin) {
            this(key, decidedBy, origin, null, false, null);
        }
    }

    public PaymentTerms(
            String runId,
            String caller,
            PaymentKind kind,
            Money money,
            Payer payer,
            Recipient recipient,
            @Nullable RefundedCharge charge,
            Labels labels,
            Source source) {
        this(runId, caller, kind, money, payer, recipient, charge, labels, source, ProviderOptions.NONE);
    }

    public PaymentTerms with(ProviderOptions given) {
        return new PaymentTerms(runId, caller, kind, money, payer, recipient, charge, labels, source, given);
    }

    /** The terms of a refund of this charge. It has the charge's payer, payee and order. */
    public PaymentTerms refund(
            RefundedCharge ids,
            String refundRunId,
            String refunder,
            Money amount,
            boolean fromPayee,
            Labels refundLabels,
            Source refundSource) {
        return new PaymentTerms(
                refundRunId,
                refunder,
                PaymentKind.REFUND,
                amount,
                payer,
                new Recipient(
                        recipient.payee(),
                        recipient.payeeName(),
                        fromPayee ? recipient.destination() : null,
                        null,
                        fromPayee ? recipient.applicationFee() : null),
                ids,
                refundLabels.forOrder(labels.order()),
                refundSource);
    }

    public Rail rail() {
        return recipient.transfer() == null ? Rail.PROVIDER : Rail.BANK;
    }

    public boolean byBank() {
        return rail() == Rail.BANK;
    }

    /** Null for the merchant. */
    public @Nullable String payee() {
        return recipient.payee();
    }

    /** Null for a charge. */
    public @Nullable String refundOf() {
        return charge == null ? null : charge.id();
    }

    public @Nullable String chargeProviderId() {
        return charge == null ? null : charge.providerId();
    }
}
