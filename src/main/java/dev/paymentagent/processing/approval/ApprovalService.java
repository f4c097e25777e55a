package dev.paymentagent.processing.approval;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.HeldPayments;
import dev.paymentagent.ledger.Ledger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.UnpaidCause;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.ErrorDetail;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.PaymentProcessor;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.support.ErrorCode;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Approves, rejects, withdraws and expires held payments. */
@Service
public class ApprovalService {

    private final PaymentProcessor processor;
    private final Ledger ledger;
    private final HeldPayments heldPayments;
    private final PaymentRepository payments;
    private final PaymentMessages messages;
    private final Clock clock;
    private final RestoreHold restoreHold;

    ApprovalService(
            PaymentProcessor processor,
            Ledger ledger,
            HeldPayments heldPayments,
            PaymentRepository payments,
            PaymentMessages messages,
            Clock clock,
            RestoreHold restoreHold) {
        this.processor = processor;
        this.ledger = ledger;
        this.heldPayments = heldPayments;
        this.payments = payments;
        this.messages = messages;
        this.clock = clock;
        this.restoreHold = restoreHold;
    }

    public PaymentResult approve(Caller approver, Payment held, @Nullable String reason) {
        if (!approver.mayApprove(held.terms().caller())) {
            return new PaymentResult.PaymentProblem(
                    ErrorDetail.of(ErrorCode.FORBIDDEN, "A payment must be approved by a different caller."), held);
        }
        if (held.status() != PaymentStatus.AWAITING_APPROVAL || expireIfDue(held)) {
            return notWaiting(held);
        }
        if (restoreHold.covers(held.createdAt())) {
            return wrongState(RestoreHold.REASON, held.id());
        }
        Payment.Review approval = new Payment.Review(approver.name(), reason, clock.instant());
        if (heldPayments.awaitsFirstApproval(held)) {
            boolean first = heldPayments.approveFirst(held, approval);
            Payment current = payments.get(held.id());
            // If someone else approved at the same moment, this approval is the second.
            return first ? messages.current(current, null, false) : approve(approver, current, reason);
        }
        Payment.Review first = requireNonNull(held.hold()).firstApproval();
        if (first != null && approver.wasRecordedAs(first.by())) {
            return new PaymentResult.PaymentProblem(
                    ErrorDetail.of(
                            ErrorCode.FORBIDDEN, "You have already approved it. A second person must approve it too."),
                    held);
        }
        return processor.executeApproved(held, approval).orElseGet(() -> notWaiting(held));
    }

    public PaymentResult reject(Caller approver, Payment held, @Nullable String reason) {
        return cancel(held, UnpaidCause.REJECTED, new Payment.Review(approver.name(), reason, clock.instant()));
    }

    public PaymentResult withdraw(String by, String paymentId) {
        return cancel(payments.get(paymentId), UnpaidCause.WITHDRAWN, new Payment.Review(by, null, clock.instant()));
    }

    void remind(int limit) {
        heldPayments.remind(clock.instant(), limit);
    }

    void expireOverdue(int limit) {
        payments.heldPast(clock.instant(), limit).forEach(this::expireIfDue);
    }

    PaymentResult wrongState(String why, String paymentId) {
        return messages.wrongState(why, payments.get(paymentId));
    }

    private boolean expireIfDue(Payment held) {
        boolean due = !clock.instant().isBefore(requireNonNull(held.hold()).expiresAt());
        if (due) {
            ledger.settle(held, UnpaidCause.EXPIRED.settlement(), List.of());
        }
        return due;
    }

    private PaymentResult cancel(Payment held, UnpaidCause cause, Payment.Review review) {
        return ledger.cancel(held, cause, review)
                ? messages.changed(payments.get(held.id()))
                : wrongState("It is not awaiting approval, and it is not scheduled.", held.id());
    }

    private PaymentResult notWaiting(Payment payment) {
        return wrongState("It is not awaiting approval.", payment.id());
    }
}
