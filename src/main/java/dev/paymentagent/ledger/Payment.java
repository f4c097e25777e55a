package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.budget.Spend;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderError;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stored charge or refund.
 *
 * @param similarTo an earlier payment that this one could be a copy of
 * @param schedule null unless it was ordered with {@code pay_at} or {@code wait_up_to}
 */
public record Payment(
        String id,
        PaymentTerms terms,
        PaymentStatus status,
        Instant createdAt,
        @Nullable Similar similarTo,
        Result result,
        Refunds refunds,
        Counting counting,
        Reviews reviews,
        Tracking tracking,
        List<Dispute> disputes,
        @Nullable Schedule schedule,
        @Nullable Export export) {

    /** The file that a bank payment is in. */
    public record Export(String fileId, boolean accepted) {}

    /**
     * What has come of it so far.
     *
     * @param code the decline code, or why it failed or was cancelled
     * @param settledAt when it got its final status
     */
    public record Result(
            @Nullable String providerId,
            @Nullable String code,
            @Nullable ProviderError providerError,
            @Nullable Instant settledAt) {}

    /**
     * @param total succeeded and pending refunds
     * @param pending the part of the total whose outcome is not known yet
     */
    public record Refunds(Money total, Money pending) {}

    /**
     * What people were asked, and what they decided.
     *
     * @param decision who approved, rejected or withdrew it. If nobody did, it is the first resolution
     * @param resolution who last settled it by hand, or cleared its flag
     * @param approval the approval that let it go on, with no reason. Null if it has none
     */
    public record Reviews(
            @Nullable Hold hold,
            @Nullable Review decision,
            @Nullable Review resolution,
            @Nullable Review approval) {}

    /** @param firstApproval set once the first of two people has approved. The last approval is the payment's review */
    public record Hold(
            String reason,
            Instant expiresAt,
            int approvalsNeeded,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Review firstApproval) {}

    /** An earlier payment, and the caller that made it. */
    public record Similar(String id, String caller) {

        /** Null if the reader may not see that payment. */
        public @Nullable String idFor(Caller reader) {
            return reader.maySeePaymentsOf(caller) ? id : null;
        }
    }

    /**
     * When it counts, for limits, budgets and the duplicate window.
     *
     * @param at when its amount was let through. While it waits, this is when it is due
     *
     * @param admittedAt when it took a place in the budgets that count payments. Null if it has none
     */
    public record Counting(Instant at, @Nullable Instant admittedAt) {

        /** A payment takes its place once, when it is first scheduled or sent. */
        Counting admitted(Instant now, Instant countsAt) {
            return new Counting(countsAt, requireNonNullElse(admittedAt, now));
        }
    }

    /** Who approved, rejected, withdrew or resolved a payment, and why. */
    public record Review(String by, @Nullable String reason, Instant at) {}

    /**
     * How far sending and settling have got.
     *
     * @param sentAt set just before the first call that could move money
     * @param attemptUntil the end of the lease of an attempt that is under way
     * @param checks how many times the reconciler has asked the provider without a result
     * @param processing whether the provider has ever said that it is working on the payment
     * @param version goes up whenever the payment changes hands, which stops its earlier owner from changing it
     */
    public record Tracking(
            @Nullable Instant sentAt,
            @Nullable Instant attemptUntil,
            @Nullable Instant nextCheckAt,
            int checks,
            boolean processing,
            @Nullable FlagReason flag,
            int version) {

        public boolean flagged() {
            return flag != null;
        }
    }

    public @Nullable String providerId() {
        return result.providerId();
    }

    /** Whether its amount counts towards a daily limit or, for a refund, towards what its charge has had refunded. */
    public boolean reservesAmount() {
        return status == PaymentStatus.PENDING || status == PaymentStatus.SUCCEEDED;
    }

    /** Whether it waits for a person, for its time or for the provider. It has then moved nothing, and can be cancelled. */
    public boolean waiting() {
        return status == PaymentStatus.AWAITING_APPROVAL || status == PaymentStatus.SCHEDULED;
    }

    /** Whether it is a bank payment that waits for the next file. */
    public boolean queued() {
        return terms.byBank() && status == PaymentStatus.PENDING && export == null;
    }

    /** A bank payment that is flagged may be at the bank, whatever its status says. */
    public boolean canBeWithdrawn() {
        return (waiting() || queued()) && !(terms.byBank() && tracking.flagged());
    }

    /** Whether the provider's last word was that it is working on the payment. */
    public boolean processing() {
        return status == PaymentStatus.PENDING && tracking.processing();
    }

    /** Whether the provider holds our request until one of its own users approves it. */
    public boolean heldByProvider() {
        return status == PaymentStatus.PENDING && ProviderAnswer.APPROVAL_REQUIRED.equals(result.code());
    }

    /** A charge seldom has more than one. An open one is shown first, then a lost one, and then the latest. */
    public Optional<Dispute> dispute() {
        return disputes.stream()
                .max(Comparator.comparing((Dispute dispute) -> dispute.status().isOpen())
                        .thenComparing(dispute -> dispute.status().withdrawsMoney())
                        .thenComparing(Dispute::openedAt));
    }

    /** What open and lost disputes have taken back. */
    public Money disputed() {
        return Dispute.withdrawnOf(disputes, terms.money());
    }

    /** Whether its refunds, pending ones included, and its disputes add up to more than was charged. */
    public boolean overRefunded() {
        return refunds.total().minorUnits() + disputed().minorUnits()
                > terms.money().minorUnits();
    }

    Spend spentAt(Instant instant) {
        return Spend.of(id, terms, instant);
    }

    public PaymentTerms refundTerms(
            String runId, String caller, Money money, boolean fromPayee, Labels labels, PaymentTerms.Source source) {
        return terms.refund(
                new PaymentTerms.RefundedCharge(id, providerId()), runId, caller, money, fromPayee, labels, source);
    }

    /** Whether it is the caller's own, that of a caller that it refunds for, or a charge from elsewhere that it may refund. */
    public boolean isWithinReachOf(Caller caller, Instant now) {
        return caller.paymentOwners().contains(terms.caller()) || caller.mayRefund(terms, createdAt, now);
    }

    public boolean beingAttempted(Instant now) {
        return status == PaymentStatus.PENDING
                && tracking.attemptUntil() != null
                && now.isBefore(tracking.attemptUntil());
    }

    /** For a look-up or a cancellation. {@link ProviderTags#toSend} gives the movement that is sent. */
    public Movement movement() {
        return movement(Map.of());
    }

    Movement movement(Map<String, String> tags) {
        return new Movement(
                id,
                terms.kind(),
                terms.money(),
                terms.payer(),
                terms.recipient().destination(),
                providerId(),
                terms.chargeProviderId(),
                tags,
                terms.labels().memo(),
                terms.recipient().onBehalfOf(),
                terms.recipient().applicationFee(),
                schedule == null ? 0 : schedule.generation(),
                terms.options());
    }

    public PaymentSummary summary() {
        Money money = terms.money();
        return new PaymentSummary(
                id,
                terms.kind(),
                status,
                money.amount(),
                money.currency(),
                refunds.total().amount(),
                createdAt,
                disputes.isEmpty() ? null : disputed().amount(),
                terms.payer().customer(),
                null);
    }
}
