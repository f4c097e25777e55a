package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.CircuitSnapshot;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.settings.Caller;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** A person's word on a held payment. What is approved is exactly the stored payment, once, and no model is involved. */
@Service
public class Approvals {

    private final Transactions transactions;
    private final Payments payments;
    private final Transitions transitions;
    private final Reservations reservations;
    private final Authority authority;
    private final Settlements settlements;
    private final RunRecorder recorder;
    private final Attempts attempts;
    private final PaymentTool paymentTool;
    private final Replies replies;
    private final Clock clock;

    Approvals(
            Transactions transactions,
            Payments payments,
            Transitions transitions,
            Reservations reservations,
            Authority authority,
            Settlements settlements,
            RunRecorder recorder,
            Attempts attempts,
            PaymentTool paymentTool,
            Replies replies,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.transitions = transitions;
        this.reservations = reservations;
        this.authority = authority;
        this.settlements = settlements;
        this.recorder = recorder;
        this.attempts = attempts;
        this.paymentTool = paymentTool;
        this.replies = replies;
        this.clock = clock;
    }

    public Reply approve(Caller approver, Payment held, @Nullable String reason) {
        if (!approver.mayApprove(held.terms().caller())) {
            return Reply.problem(Code.FORBIDDEN, "A payment must be approved by a different caller.", held);
        }
        if (held.status() != PaymentStatus.AWAITING_APPROVAL || expireIfDue(held)) {
            return notWaiting(held);
        }
        CircuitSnapshot circuit = paymentTool.snapshot();
        if (!circuit.admitting()) {
            recorder.recordTurnedAway(held.terms(), "circuit_refused", List.of(circuit));
            return replies.ofRefused(held, circuit.retryAfter());
        }
        Payment.Review review = new Payment.Review(approver.name(), reason, clock.instant());
        Optional<Payment> approved;
        try {
            approved = transactions.write(() -> commitApproval(held, review));
        } catch (Overruled overruled) {
            recorder.recordTurnedAway(held.terms(), "brake", overruled.trips());
            return Reply.problem(Code.POLICY_DENIED, overruled.ruling().message() + " It is still waiting.", held);
        }
        return approved.map(pending -> attempts.make(pending, Attempts.Occasion.APPROVAL))
                .orElseGet(() -> notWaiting(held));
    }

    public Reply reject(Caller approver, Payment held, @Nullable String reason) {
        return end(held, "rejected", new Payment.Review(approver.name(), reason, clock.instant()));
    }

    Reply withdraw(String by, Payment held) {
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
        if (!transitions.approve(held, attempts.lease())) {
            return Optional.empty();
        }
        authority.require(held.terms());
        transitions.countOn(held.id(), reservations.reserve(held.terms()));
        transitions.review(held.id(), review);
        recorder.changeState(
                held, PaymentStatus.PENDING, List.of(RunEvent.outsideRun("approved", review.at(), review)));
        return Optional.of(payments.get(held.id()));
    }

    private Reply end(Payment held, String action, Payment.Review review) {
        Settlements.Ending ending = Settlements.Ending.unpaid(PaymentStatus.CANCELLED, action);
        if (held.status() != PaymentStatus.AWAITING_APPROVAL
                || !settlements.settleByHand(held, ending, action, review)) {
            return notWaiting(held);
        }
        Payment cancelled = payments.get(held.id());
        return Reply.of(null, replies.messageOf(cancelled), cancelled);
    }

    private Reply notWaiting(Payment stale) {
        Payment payment = payments.get(stale.id());
        return Reply.problem(
                Code.WRONG_STATE, "It is no longer yours to decide. " + replies.messageOf(payment), payment);
    }
}
