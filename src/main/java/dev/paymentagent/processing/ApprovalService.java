package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.ApprovalLedger;
import dev.paymentagent.ledger.Ledger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.UnpaidCause;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.RecordQuota;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Approves, rejects, withdraws and expires held payments. */
@Service
public class ApprovalService {
    private static final String OWN_PAYMENT = "A payment must be approved by a different caller.";

    private final PaymentProcessor processor;
    private final Ledger ledger;
    private final ApprovalLedger approvalLedger;
    private final PaymentRepository payments;
    private final PaymentMessages messages;
    private final Clock clock;
    private final RestoreCheck restoreCheck;
    private final ApprovalStates states;
    private final RecordQuota allowance;

    ApprovalService(
            PaymentProcessor processor,
            Ledger ledger,
            ApprovalLedger approvalLedger,
            PaymentRepository payments,
            PaymentMessages messages,
            Clock clock,
            RestoreCheck restoreCheck,
            ApprovalStates states,
            RecordQuota allowance) {
        this.processor = processor;
        this.ledger = ledger;
        this.approvalLedger = approvalLedger;
        this.payments = payments;
        this.messages = messages;
        this.clock = clock;
        this.restoreCheck = restoreCheck;
        this.states = states;
        this.allowance = allowance;
    }

    /** @param shown the state token that the approver saw, if the approval is to depend on it */
    public PaymentResult approve(Caller approver, Payment held, @Nullable String reason, @Nullable String shown) {
        return approve(approver, held, reason, shown, true);
    }

    /** For a payment of a batch. Unless it goes at once, the schedule sends it, so that a long batch does not hold its request up. */
    public PaymentResult approveInBatch(Caller approver, Payment held, @Nullable String reason, boolean atOnce) {
        return approve(approver, held, reason, null, atOnce);
    }

    /** Why this person may not approve the payment, whatever its state is. */
    public Optional<String> objectionTo(Caller approver, Payment held) {
        return approver.mayApprove(held.terms().caller())
                ? approvalLedger.objectionToApprover(held, approver.name())
                : Optional.of(OWN_PAYMENT);
    }

    private PaymentResult approve(
            Caller approver, Payment held, @Nullable String reason, @Nullable String shown, boolean atOnce) {
        if (!approver.mayApprove(held.terms().caller())) {
            return new PaymentResult.PaymentProblem(ErrorDetail.of(ErrorCode.FORBIDDEN, OWN_PAYMENT), held);
        }
        if (held.status() != PaymentStatus.AWAITING_APPROVAL) {
            return notWaiting(held);
        }
        Optional<ErrorDetail> stopped = restoreCheck.objection(ErrorCode.WRONG_STATE);
        if (stopped.isPresent()) {
            return new PaymentResult.PaymentProblem(stopped.get(), held);
        }
        if (expireIfDue(held)) {
            return notWaiting(held);
        }
        if (shown != null && !shown.equals(requireNonNull(states.of(held)).stateToken())) {
            return wrongState(
                    "It has changed since it was shown, so it was not approved. Look at it again.", held.id());
        }
        Optional<String> conflict = approvalLedger.objectionToApprover(held, approver.name());
        if (conflict.isPresent()) {
            return new PaymentResult.PaymentProblem(ErrorDetail.of(ErrorCode.FORBIDDEN, conflict.get()), held);
        }
        Payment.Review approval = new Payment.Review(approver.name(), reason, clock.instant());
        if (approvalLedger.awaitsFirstApproval(held)) {
            boolean first = approvalLedger.approveFirst(held, approval);
            Payment current = payments.get(held.id());
            // If someone else approved at the same moment, this approval is the second.
            return first ? messages.current(current, null, false) : approve(approver, current, reason, shown, atOnce);
        }
        Payment.Review first = requireNonNull(held.reviews().hold()).firstApproval();
        if (first != null && approver.wasRecordedAs(first.by())) {
            return new PaymentResult.PaymentProblem(
                    ErrorDetail.of(
                            ErrorCode.FORBIDDEN, "You have already approved it. A second person must approve it too."),
                    held);
        }
        return processor.executeApproved(held, approval, atOnce).orElseGet(() -> notWaiting(held));
    }

    public PaymentResult reject(Caller approver, Payment held, @Nullable String reason) {
        return cancel(held, UnpaidCause.REJECTED, new Payment.Review(approver.name(), reason, clock.instant()));
    }

    public PaymentResult withdraw(String by, String paymentId) {
        return cancel(payments.get(paymentId), UnpaidCause.WITHDRAWN, new Payment.Review(by, null, clock.instant()));
    }

    void remind(int limit) {
        approvalLedger.remind(clock.instant(), limit);
    }

    void expireOverdue(int limit) {
        payments.heldPast(clock.instant(), limit).forEach(this::expireIfDue);
    }

    PaymentResult wrongState(String why, String paymentId) {
        return messages.wrongState(why, payments.get(paymentId));
    }

    private boolean expireIfDue(Payment held) {
        boolean due =
                !clock.instant().isBefore(requireNonNull(held.reviews().hold()).expiresAt());
        if (due) {
            ledger.settle(held, UnpaidCause.EXPIRED.settlement(), List.of());
        }
        return due;
    }

    private PaymentResult cancel(Payment held, UnpaidCause cause, Payment.Review review) {
        if (!approvalLedger.cancel(held, cause, review)) {
            return wrongState(
                    held.terms().byBank()
                            ? "A bank payment can be withdrawn only before it is in a file, and not while it is flagged."
                            : "It is not awaiting approval, and it is not scheduled.",
                    held.id());
        }
        if (review.by().equals(held.terms().caller())) {
            allowance.noteAbandoned(review.by());
        }
        return messages.changed(payments.get(held.id()));
    }

    private PaymentResult notWaiting(Payment payment) {
        return wrongState("It is not awaiting approval.", payment.id());
    }
}
