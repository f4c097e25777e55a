package dev.paymentagent.reconciliation;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.BankLedger;
import dev.paymentagent.ledger.Ledger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ProviderCall;
import dev.paymentagent.ledger.Settlement;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.processing.ErrorDetail;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentTool;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Lets an operator have a payment checked, or settle a flagged one by hand unless the provider's records contradict that. */
@Service
public class ResolutionService {

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final Ledger ledger;
    private final PaymentMessages messages;
    private final Clock clock;
    private final Reconciler reconciler;
    private final ChargeFollower follower;

    ResolutionService(
            PaymentTool paymentTool,
            PaymentRepository payments,
            Ledger ledger,
            PaymentMessages messages,
            Clock clock,
            Reconciler reconciler,
            ChargeFollower follower) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.ledger = ledger;
        this.messages = messages;
        this.clock = clock;
        this.reconciler = reconciler;
        this.follower = follower;
    }

    public PaymentResult resolve(Caller operator, Payment payment, PaymentStatus status, String reason) {
        if (!status.isFinal() && !payment.terms().byBank()) {
            throw new InvalidInputException("status must be one of succeeded, failed, declined, cancelled");
        }
        return objectionTo(payment, status)
                .orElseGet(() ->
                        ledger.resolve(payment, status, new Payment.Review(operator.name(), reason, clock.instant()))
                                ? messages.changed(payments.get(payment.id()))
                                : wrongState(payment, "It changed meanwhile."));
    }

    /** Asks the provider about the payment now, and about a paid charge's refunds and disputes. */
    public PaymentResult check(Payment payment) {
        if (payment.terms().byBank()) {
            return wrongState(
                    payment, "It goes by bank, so the provider knows nothing of it. Import the bank's reports.");
        }
        if (payment.waiting()) {
            return wrongState(payment, "It has not been sent, so the provider knows nothing of it.");
        }
        if (paymentTool.isOpen()) {
            return new PaymentResult.PaymentProblem(ErrorDetail.circuitOpen(paymentTool.circuit()), payment);
        }
        reconciler.checkNow(payment.id());
        Payment checked = payments.get(payment.id());
        try {
            if (checked.terms().kind() == PaymentKind.CHARGE && checked.status() == PaymentStatus.SUCCEEDED) {
                follower.followNow(checked);
            }
        } catch (ProviderReadException unread) {
            return new PaymentResult.PaymentProblem(
                    ErrorDetail.of(
                            ErrorCode.PROVIDER_UNAVAILABLE,
                            "Its refunds and disputes could not be read. The service will try again."),
                    checked);
        }
        return messages.changed(payments.get(payment.id()));
    }

    private Optional<PaymentResult> objectionTo(Payment payment, PaymentStatus status) {
        if (!payment.tracking().flagged()) {
            return Optional.of(wrongState(payment, "Only a flagged payment can be resolved by hand."));
        }
        if (payment.terms().byBank()) {
            return BankLedger.canResolve(payment, status)
                    ? Optional.empty()
                    : Optional.of(
                            wrongState(payment, "It cannot be given that status. Its own status clears its flag."));
        }
        if (payment.status() != PaymentStatus.PENDING) {
            return status == payment.status()
                    ? Optional.empty()
                    : Optional.of(wrongState(payment, "It has settled, so only its own status can clear its flag."));
        }
        if (status == PaymentStatus.SUCCEEDED && payment.tracking().sentAt() == null) {
            return Optional.of(wrongState(payment, "It was never sent, so it cannot have been paid."));
        }
        if (payment.terms().kind() == PaymentKind.CHARGE && payment.providerId() == null) {
            return Optional.of(wrongState(payment, "It was never confirmed, so it cannot have been paid."))
                    .filter(any -> status == PaymentStatus.SUCCEEDED);
        }
        return status == PaymentStatus.SUCCEEDED ? objectionToPaid(payment) : objectionToUnpaid(payment);
    }

    /** "Paid" is accepted if the provider agrees or cannot say. Accepting it against the provider would lose the debt. */
    private Optional<PaymentResult> objectionToPaid(Payment payment) {
        return paymentTool.lookUp(payment.movement()).flatMap(answer -> switch (answer.kind()) {
            case OPEN, CLOSED -> Optional.of(wrongState(payment, "The provider says that it was not paid."));
            case PROCESSING ->
                Optional.of(wrongState(payment, "The provider is still working on it, and it may yet fail."));
            case MISSING -> Optional.of(wrongState(payment, "The provider has no record of it."));
            case PAID, REJECTED, UNAVAILABLE, UNKNOWN -> Optional.empty();
        });
    }

    /** "Unpaid" is accepted only once the provider can no longer pay it, so a charge is cancelled first. */
    private Optional<PaymentResult> objectionToUnpaid(Payment payment) {
        Optional<ProviderAnswer> asked = payment.terms().kind() == PaymentKind.CHARGE
                ? paymentTool.cancel(payment.movement())
                : paymentTool.lookUp(payment.movement());
        if (asked.isEmpty()) {
            return Optional.of(
                    new PaymentResult.PaymentProblem(ErrorDetail.circuitOpen(paymentTool.circuit()), payment));
        }
        ProviderAnswer answer = asked.get();
        return switch (answer.kind()) {
            case CLOSED, MISSING -> Optional.empty();
            case PAID -> {
                RunEvent call = new ProviderCall("resolve", payment.id(), answer).toEvent(clock.instant());
                ledger.settle(payment, Settlement.paid(answer.providerId()), List.of(call));
                yield Optional.of(wrongState(payment, "The provider says that it was paid."));
            }
            case OPEN, PROCESSING -> Optional.of(wrongState(payment, "The provider may still pay it."));
            case REJECTED, UNAVAILABLE, UNKNOWN ->
                Optional.of(new PaymentResult.PaymentProblem(
                        ErrorDetail.of(
                                ErrorCode.PROVIDER_UNAVAILABLE,
                                "The provider did not confirm that it is unpaid, so it stays pending."),
                        payment));
        };
    }

    private PaymentResult wrongState(Payment stale, String why) {
        return messages.wrongState(why, payments.get(stale.id()));
    }
}
