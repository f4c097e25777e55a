package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Submission;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.IsoDurations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Holds or refuses a new payment that repeats an earlier one. It never names a payment that the caller may not see. */
@Component
class CopyCheck {

    /** How far back a similar payment is reported to a caller that has no duplicate window. */
    private static final Duration REPORTING_WINDOW = Duration.ofHours(24);

    /** @param hold null if the earlier payment is only reported */
    record Copy(Payment.Similar of, @Nullable BrakeTrip hold) {}

    private final DuplicateFinder duplicates;
    private final InvoiceCopies invoices;
    private final PaymentRepository payments;

    CopyCheck(DuplicateFinder duplicates, InvoiceCopies invoices, PaymentRepository payments) {
        this.duplicates = duplicates;
        this.invoices = invoices;
        this.payments = payments;
    }

    Optional<Copy> find(Submission submission, PaymentTerms terms, Caller caller, Instant due, Instant now) {
        // A rollback refunds each charge once, so its refunds of equal charges are not copies.
        if (submission.isRollback()) {
            return Optional.empty();
        }
        Duration window = caller.powers().duplicateWindow();
        boolean withHeld = !window.isZero() || submission.origin().entrance() == Entrance.PREVIEW;
        return invoices.find(terms, now)
                .map(invoice -> ofInvoice(invoice, caller))
                .or(() -> duplicates
                        .similarTo(terms, due, window.isZero() ? REPORTING_WINDOW : window, now, withHeld)
                        .map(match -> ofPayment(match, caller)));
    }

    private Copy ofInvoice(InvoiceCopies.Copy invoice, Caller caller) {
        Payment.Similar earlier = new Payment.Similar(
                invoice.paymentId(), payments.get(invoice.paymentId()).terms().caller());
        String id = earlier.idFor(caller);
        if (invoice.certain()) {
            throw refusal(ErrorCode.DUPLICATE_INVOICE, id, invoice.reason());
        }
        return new Copy(earlier, trip("similar_invoice", id, "none", BrakeTrip.Action.ESCALATE, invoice.reason()));
    }

    private static Copy ofPayment(DuplicateFinder.Match match, Caller caller) {
        Duration window = caller.powers().duplicateWindow();
        if (window.isZero()) {
            return new Copy(match.payment(), null);
        }
        String id = match.payment().idFor(caller);
        if (match.waitingAsCopy()) {
            throw refusal(
                    ErrorCode.DUPLICATE_PAYMENT,
                    id,
                    "A copy of this payment already awaits approval, as %s. Wait for it, or have it withdrawn.");
        }
        return new Copy(
                match.payment(),
                trip(
                        "similar_payment",
                        id,
                        IsoDurations.format(window),
                        BrakeTrip.Action.ESCALATE,
                        "It has the same payer, payee and amount as %s."));
    }

    private static CommitRefusedException refusal(ErrorCode code, @Nullable String earlierId, String reason) {
        BrakeTrip trip = trip(EnumNames.of(code), earlierId, "none", BrakeTrip.Action.STOP, reason);
        return new CommitRefusedException(new Outcome.Refuse(code, trip.reason(), null, earlierId), List.of(trip));
    }

    private static BrakeTrip trip(
            String trigger, @Nullable String earlierId, String threshold, BrakeTrip.Action action, String reason) {
        String earlier = earlierId == null ? "a payment of another caller" : "payment " + earlierId;
        return BrakeTrip.of(
                "policy:duplicate",
                trigger,
                requireNonNullElse(earlierId, earlier),
                threshold,
                action,
                reason.formatted(earlier));
    }
}
