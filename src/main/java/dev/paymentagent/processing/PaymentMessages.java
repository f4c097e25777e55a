package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentTerms;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.run.Run;
import dev.paymentagent.support.ErrorCode;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Writes replies from what is stored. No word of a model's or a provider's goes into the message about a payment. */
@Component
public class PaymentMessages {

    private final String sandboxNote;

    PaymentMessages(PaymentProvider provider) {
        sandboxNote = provider instanceof SandboxProvider ? " This is the sandbox: no real money moves." : "";
    }

    public String messageOf(Payment payment) {
        PaymentTerms terms = payment.terms();
        String what = terms.kind() == PaymentKind.REFUND
                ? "The refund of " + terms.money()
                : "The payment of " + terms.money()
                        + (terms.payee() == null
                                ? ""
                                : " to "
                                        + Payee.describe(
                                                requireNonNullElse(terms.payeeName(), terms.payee()), terms.payee()));
        String why = payment.code() == null ? "" : " (" + payment.code() + ")";
        String message = switch (payment.status()) {
            case SUCCEEDED -> " succeeded.";
            case PENDING ->
                " was sent, and its outcome is not known yet. Do not pay again: "
                        + (payment.tracking().flagged()
                                ? "an operator must settle it."
                                : "the service will settle it.");
            case AWAITING_APPROVAL ->
                " awaits approval. " + requireNonNull(payment.hold()).reason();
            case DECLINED ->
                payment.providerError() == null
                        ? " was declined" + why + ". No money moved."
                        : rejected(payment.providerError());
            case FAILED -> " failed" + why + ". No money moved.";
            case CANCELLED -> " was cancelled" + why + ". No money moved.";
        };
        return what + message + sandboxNote;
    }

    private static String rejected(ProviderError error) {
        return " was not made. The provider rejected our request: " + error.reason() + ". No money moved."
                + (error.requestId() == null ? "" : " The provider's log has more, under " + error.requestId() + ".");
    }

    PaymentResult asItStands(Payment payment) {
        ErrorCode code = switch (payment.status()) {
            case DECLINED -> ErrorCode.DECLINED;
            case FAILED, CANCELLED -> ErrorCode.NOT_PAID;
            default -> null;
        };
        return PaymentResult.of(code, messageOf(payment), payment);
    }

    PaymentResult ofAttempt(Payment payment) {
        return payment.status() == PaymentStatus.FAILED
                ? PaymentResult.problem(ErrorCode.PROVIDER_UNAVAILABLE, messageOf(payment), payment)
                : asItStands(payment);
    }

    PaymentResult ofUnrecorded(Payment pending) {
        String detail = "The database did not confirm the outcome. Send the request again with the same key.";
        return PaymentResult.problem(ErrorCode.STORAGE_UNAVAILABLE, detail, pending)
                .retryAfter(Duration.ofSeconds(5));
    }

    public PaymentResult ofRefused(Payment payment, Duration retryAfter) {
        return PaymentResult.problem(ErrorCode.CIRCUIT_OPEN, Outcome.CIRCUIT_OPEN, payment)
                .retryAfter(retryAfter);
    }

    PaymentResult ofUnpaid(Run run) {
        Decision decision = requireNonNull(run.decision());
        Outcome ruling = decision.ruling();
        return new PaymentResult(
                ruling.code(),
                ruling.message(),
                Charged.NO,
                !run.paused(),
                run.id(),
                null,
                decision,
                ruling.retryAfter(),
                false);
    }

    PaymentResult ofEndedPause(Run run) {
        return PaymentResult.problem(
                ErrorCode.NOT_PAID, "The paused run ended (" + run.outcome() + "). No money moved.", run);
    }
}
