package dev.paymentagent.processing.approval;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.ledger.CommitRefusedException;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.ledger.Reservations;
import dev.paymentagent.ledger.Settlements;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.Attempts;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** A person's word on a held payment. What is approved is exactly the stored payment, once, and no model is involved. */
@Service
public class ApprovalService {

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final AuthorityCheck authority;
    private final Settlements settlements;
    private final RunRecorder recorder;
    private final Attempts attempts;
    private final PaymentTool paymentTool;
    private final PaymentMessages messages;
    private final Clock clock;

    ApprovalService(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            AuthorityCheck authority,
            Settlements settlements,
            RunRecorder recorder,
            Attempts attempts,
            PaymentTool paymentTool,
            PaymentMessages messages,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.authority = authority;
        this.settlements = settlements;
        this.recorder = recorder;
        this.attempts = attempts;
        this.paymentTool = paymentTool;
        this.messages = messages;
        this.clock = clock;
    }

    public PaymentResult approve(Caller approver, Payment held, @Nullable String reason) {
        if (!approver.mayApprove(held.terms().caller())) {
            return PaymentResult.problem(
                    ErrorCode.FORBIDDEN, "A payment must be approved by a different caller.", held);
        }
        if (held.status() != PaymentStatus.AWAITING_APPROVAL || expireIfDue(held)) {
            return notWaiting(held);
        }
        CircuitSnapshot circuit = paymentTool.snapshot();
        if (!circuit.admitting()) {
            recorder.recordTurnedAway(held.terms(), "circuit_refused", List.of(circuit));
            return messages.ofRefused(held, circuit.retryAfter());
        }
        Payment.Review review = new Payment.Review(approver.name(), reason, clock.instant());
        Optional<Payment> approved;
        try {
            approved = transactions.write(() -> commitApproval(held, review));
        } catch (CommitRefusedException overruled) {
            recorder.recordTurnedAway(held.terms(), "brake", overruled.trips());
            return PaymentResult.problem(
                    ErrorCode.POLICY_DENIED, overruled.ruling().message() + " It is still waiting.", held);
        }
        return approved.map(pending -> attempts.make(pending, Attempts.Occasion.APPROVAL))
                .orElseGet(() -> notWaiting(held));
    }

    public PaymentResult reject(Caller approver, Payment held, @Nullable String reason) {
        return end(held, "rejected", new Payment.Review(approver.name(), reason, clock.instant()));
    }

    PaymentResult withdraw(String by, Payment held) {
        return end(held, "withdrawn", new Payment.Review(by, null, clock.instant()));
    }

    boolean expireIfDue(Payment held) {
        boolean due = !clock.instant().isBefore(requireNonNull(held.hold()).expiresAt());
        if (due) {
            settlements.settle(held, Settlements.Ending.unpaid(PaymentStatus.CANCELLED, "expired"), List.of());
        }
        return due;
    }

    private Optional<Payment> commitApproval(Payment held, Payment.Review review) {
        if (!updates.approve(held, attempts.lease())) {
            return Optional.empty();
        }
        authority.require(held.terms());
        updates.countOn(held.id(), reservations.reserve(held.terms()));
        updates.review(held.id(), review);
        recorder.changeState(
                held, PaymentStatus.PENDING, List.of(RunEvent.outsideRun("approved", review.at(), review)));
        return Optional.of(payments.get(held.id()));
    }

    private PaymentResult end(Payment held, String action, Payment.Review review) {
        Settlements.Ending ending = Settlements.Ending.unpaid(PaymentStatus.CANCELLED, action);
        if (held.status() != PaymentStatus.AWAITING_APPROVAL
                || !settlements.settleByHand(held, ending, action, review)) {
            return notWaiting(held);
        }
        Payment cancelled = payments.get(held.id());
        return PaymentResult.of(null, messages.messageOf(cancelled), cancelled);
    }

    private PaymentResult notWaiting(Payment stale) {
        Payment payment = payments.get(stale.id());
        return PaymentResult.problem(
                ErrorCode.WRONG_STATE, "It is no longer yours to decide. " + messages.messageOf(payment), payment);
    }
}
