package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Schedule;
import dev.paymentagent.ledger.TransferReversals;
import dev.paymentagent.ledger.UnpaidCause;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.run.Run;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes results from what is stored. The message about a payment never holds a model's or a provider's words. */
@Component
public class PaymentMessages {

    static final String REFUNDED_ELSEWHERE = "refunded_elsewhere";

    private final String sandboxNote;
    private final TransferReversals reversals;

    PaymentMessages(PaymentProvider provider, TransferReversals reversals) {
        this.reversals = reversals;
        sandboxNote = provider.simulated() ? " This is the sandbox: no real money moves." : "";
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
                                                requireNonNullElse(
                                                        terms.recipient().payeeName(), terms.payee()),
                                                terms.payee()));
        String why =
                payment.result().code() == null ? "" : " (" + payment.result().code() + ")";
        String message = switch (payment.status()) {
            case SUCCEEDED -> " succeeded." + afterwards(payment);
            case PENDING -> terms.byBank() ? atBank(payment) : pending(payment);
            case SCHEDULED -> scheduled(requireNonNull(payment.schedule()));
            case AWAITING_APPROVAL -> awaiting(requireNonNull(payment.reviews().hold()));
            case DECLINED -> reversals.leftPayeeOwed(payment) ? payeeOwed(why) : declined(payment, why);
            case FAILED ->
                EnumNames.of(UnpaidCause.RETURNED).equals(payment.result().code())
                        ? " was sent back by the payee's bank, so the payee is still owed it."
                        : " failed" + why + ". No money moved.";
            case CANCELLED ->
                EnumNames.of(UnpaidCause.ALREADY_PAID).equals(payment.result().code())
                        ? " was not sent, because another payment with its key or its reference was paid. Do not pay another way. Send the request again to get that payment."
                        : " was cancelled" + why + ". No money moved.";
        };
        // A file that names a real account moves real money, whatever the provider is.
        boolean real = terms.byBank() && !terms.payer().equals(Payer.ofCompany(CompanyAccount.SANDBOX));
        return what + message + (real ? "" : sandboxNote);
    }

    private static String afterwards(Payment paid) {
        String origin = switch (paid.terms().source().origin()) {
            case SERVICE -> "";
            case OUTSIDE -> " It was made at the provider, and not through this service.";
            case ADOPTED -> " It was made outside this service, and adopted.";
        };
        return origin
                + paid.dispute()
                        .map(dispute -> switch (dispute.status()) {
                            case WARNING_NEEDS_RESPONSE, WARNING_UNDER_REVIEW ->
                                " The payer's bank has opened an inquiry, which moves no money.";
                            case NEEDS_RESPONSE, UNDER_REVIEW ->
                                " It is disputed, and " + paid.disputed() + " is withheld until the dispute ends.";
                            case LOST ->
                                " Its dispute was lost, so " + paid.disputed() + " has gone back to the payer.";
                            case PREVENTED ->
                                paid.disputed().minorUnits() == 0
                                        ? ""
                                        : " To prevent a dispute, " + paid.disputed() + " has gone back to the payer.";
                            case WON, WARNING_CLOSED -> "";
                        })
                        .orElse("");
    }

    private static String atBank(Payment pending) {
        Payment.Export export = pending.export();
        String state = export == null
                ? " is queued for the next bank file"
                : export.accepted()
                        ? " was accepted by the bank, and is not booked yet"
                        : " is in the bank file " + export.fileId() + ", and is not booked yet";
        return state + ". Do not pay again: "
                + (pending.tracking().flagged()
                        ? "an operator must look at it."
                        : "the bank's statement will settle it.");
    }

    private static String pending(Payment payment) {
        boolean flagged = payment.tracking().flagged();
        if (payment.heldByProvider()) {
            return " waits for approval at the provider, which may then carry it out. Do not pay again: the service will settle it.";
        }
        if (payment.processing() && !flagged) {
            return " is being processed by the provider, which can take days. Do not pay again: the service will settle it.";
        }
        return " was sent, and its outcome is not known yet. Do not pay again: "
                + (flagged ? "an operator must settle it." : "the service will settle it.");
    }

    private static String scheduled(Schedule schedule) {
        return (schedule.waitsForItsTime()
                        ? " is scheduled for " + schedule.payAt()
                        : " waits for the payment service, until "
                                + schedule.sendBy().truncatedTo(ChronoUnit.SECONDS) + " at the latest")
                + ". No money has moved yet. Do not pay again: the service will send it, unless you cancel it.";
    }

    private static String declined(Payment payment, String why) {
        if (REFUNDED_ELSEWHERE.equals(payment.result().code())) {
            return " was not sent, because other refunds or a dispute have left too little of its payment. No money moved.";
        }
        return payment.result().providerError() == null
                ? " was declined" + why + ". No money moved."
                : rejected(payment.result().providerError());
    }

    private static String payeeOwed(String why) {
        return " failed" + why
                + ", so the payer got nothing. The money had been taken back from the payee and is now with the merchant, so the payee is owed it. A new refund will use that money, and will not take it from the payee again.";
    }

    private static String awaiting(Payment.Hold hold) {
        String message = " awaits approval. " + hold.reason();
        if (hold.firstApproval() != null) {
            return message + " " + hold.firstApproval().by() + " has approved it, and a second person must too.";
        }
        return hold.approvalsNeeded() > 1 ? message + " Two people must approve it." : message;
    }

    private static String rejected(ProviderError error) {
        return " was not made. The provider rejected our request: " + error.reason() + ". No money moved."
                + (error.requestId() == null ? "" : " The provider's log has more, under " + error.requestId() + ".");
    }

    /** The result for a payment that a person has just rejected, withdrawn or resolved. */
    public PaymentResult changed(Payment payment) {
        return new PaymentResult.Accepted(payment, messageOf(payment), null, false);
    }

    /** The result for an action that the payment's status does not allow. */
    public PaymentResult wrongState(String why, Payment payment) {
        return new PaymentResult.PaymentProblem(
                ErrorDetail.of(ErrorCode.WRONG_STATE, why + " " + messageOf(payment)), payment);
    }

    /** The result that a payment's status alone gives. */
    public PaymentResult current(Payment payment, @Nullable Decision decision, boolean replayed) {
        String message = messageOf(payment);
        return switch (payment.status()) {
            case SUCCEEDED, PENDING, AWAITING_APPROVAL, SCHEDULED ->
                new PaymentResult.Accepted(payment, message, decision, replayed);
            case DECLINED ->
                new PaymentResult.PaymentProblem(
                        ErrorDetail.of(ErrorCode.DECLINED, message), payment, decision, replayed);
            case FAILED, CANCELLED ->
                new PaymentResult.PaymentProblem(
                        ErrorDetail.of(ErrorCode.NOT_PAID, message), payment, decision, replayed);
        };
    }

    /** The result of a run that was answered, paused or refused. */
    static PaymentResult withoutPayment(Run run, boolean replayed) {
        Decision decision = requireNonNull(run.decision());
        Outcome outcome = decision.outcome();
        ErrorCode code = outcome.code();
        if (code != null) {
            ErrorDetail error = ErrorDetail.of(code, outcome.message())
                    .retryAfter(outcome instanceof Outcome.Refuse refuse ? refuse.retryAfter() : null);
            return new PaymentResult.RunProblem(error, run.id(), !run.paused(), decision, replayed);
        }
        PaymentResult.NoPayment.Status status =
                run.paused() ? PaymentResult.NoPayment.Status.PAUSED : PaymentResult.NoPayment.Status.ANSWERED;
        return new PaymentResult.NoPayment(status, run.id(), outcome.message(), decision, replayed);
    }
}
