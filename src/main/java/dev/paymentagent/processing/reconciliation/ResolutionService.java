package dev.paymentagent.processing.reconciliation;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.Settlements;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.processing.PaymentMessages;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.support.ErrorCode;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** An operator's settling of a flagged payment. "Unpaid" is accepted only once the provider can no longer pay it. */
@Service
public class ResolutionService {

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final Settlements settlements;
    private final PaymentMessages messages;
    private final Clock clock;

    ResolutionService(
            PaymentTool paymentTool,
            PaymentRepository payments,
            Settlements settlements,
            PaymentMessages messages,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.settlements = settlements;
        this.messages = messages;
        this.clock = clock;
    }

    public PaymentResult resolve(Caller operator, Payment payment, PaymentStatus status, String reason) {
        if (!status.isFinal()) {
            throw new InvalidInputException("status must be one of succeeded, failed, declined, cancelled");
        }
        if (!payment.tracking().flagged()) {
            return wrongState(payment, "Only a flagged payment can be resolved by hand.");
        }
        if (payment.status() != PaymentStatus.PENDING) {
            return status == payment.status()
                    ? replyTo(payment, settlements.clearFlag(payment, reviewNow(operator, reason)))
                    : wrongState(payment, "It has settled, so only its own status can clear its flag.");
        }
        Optional<PaymentResult> objection = status == PaymentStatus.SUCCEEDED ? denial(payment) : shutOut(payment);
        if (objection.isPresent()) {
            return objection.get();
        }
        Settlements.Ending ending = new Settlements.Ending(status, null, "resolved");
        return replyTo(payment, settlements.resolve(payment, ending, reviewNow(operator, reason)));
    }

    private Payment.Review reviewNow(Caller operator, String reason) {
        return new Payment.Review(operator.name(), reason, clock.instant());
    }

    private PaymentResult replyTo(Payment stale, boolean resolved) {
        if (!resolved) {
            return wrongState(stale, "It changed meanwhile.");
        }
        Payment settled = payments.get(stale.id());
        return PaymentResult.of(null, messages.messageOf(settled), settled);
    }

    /** The operator's "paid" stands when the provider cannot say, but not against its word: that would lose the debt. */
    private Optional<PaymentResult> denial(Payment payment) {
        return paymentTool.lookUp(payment.movement()).flatMap(answer -> switch (answer.kind()) {
            case OPEN, CLOSED -> Optional.of(wrongState(payment, "The provider says that it was not paid."));
            case PROCESSING ->
                Optional.of(wrongState(payment, "The provider is still working on it, and it may yet fail."));
            case MISSING -> Optional.of(wrongState(payment, "The provider has no record of it."));
            case PAID, REJECTED, UNAVAILABLE, UNKNOWN -> Optional.empty();
        });
    }

    private Optional<PaymentResult> shutOut(Payment payment) {
        Optional<ProviderAnswer> asked = payment.terms().kind() == PaymentKind.CHARGE
                ? paymentTool.cancel(payment.movement())
                : paymentTool.lookUp(payment.movement());
        if (asked.isEmpty()) {
            return Optional.of(
                    messages.ofRefused(payment, paymentTool.snapshot().retryAfter()));
        }
        ProviderAnswer answer = asked.get();
        return switch (answer.kind()) {
            case CLOSED, MISSING -> Optional.empty();
            case PAID -> {
                settlements.settle(
                        payment,
                        new Settlements.Ending(PaymentStatus.SUCCEEDED, answer.providerId(), null),
                        List.of(settlements.providerCall("resolve", payment, answer)));
                yield Optional.of(wrongState(payment, "The provider says that it was paid."));
            }
            case OPEN, PROCESSING -> Optional.of(wrongState(payment, "The provider may still pay it."));
            case REJECTED, UNAVAILABLE, UNKNOWN ->
                Optional.of(PaymentResult.problem(
                        ErrorCode.PROVIDER_UNAVAILABLE,
                        "The provider did not confirm that it is unpaid, so it stays pending.",
                        payment));
        };
    }

    private PaymentResult wrongState(Payment stale, String why) {
        Payment payment = payments.get(stale.id());
        return PaymentResult.problem(ErrorCode.WRONG_STATE, why + " " + messages.messageOf(payment), payment);
    }
}
