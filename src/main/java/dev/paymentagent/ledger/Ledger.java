package dev.paymentagent.ledger;

import static dev.paymentagent.ledger.Transitions.requireLegal;
import static dev.paymentagent.payment.PaymentStatus.AWAITING_APPROVAL;
import static dev.paymentagent.payment.PaymentStatus.FAILED;
import static dev.paymentagent.payment.PaymentStatus.PENDING;
import static dev.paymentagent.payment.PaymentStatus.SCHEDULED;
import static dev.paymentagent.payment.PaymentStatus.SUCCEEDED;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Sends and settles payments, as {@link Transitions} allows. Only this class and the others whose names end in {@code Ledger} change a
 * payment. Each of their public methods is one transaction over the payment's row, its reservations, its run's events and the outbox.
 * None calls the provider.
 *
 * <p>A method that takes a {@link Payment} changes it only if nobody else has since it was read.
 */
@Service
public class Ledger {

    /** @param late whether the attempt outlasted its lease, so that a repeat of the request may have been told 202 */
    public record AttemptRecord(Payment payment, boolean late) {}

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final PaymentHistory history;
    private final LedgerSettings settings;
    private final Clock clock;
    private final TransferReversals reversals;
    private final FollowUpRepository followUps;
    private final Movements movements;

    Ledger(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            PaymentHistory history,
            LedgerSettings settings,
            Clock clock,
            TransferReversals reversals,
            FollowUpRepository followUps,
            Movements movements) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.history = history;
        this.settings = settings;
        this.clock = clock;
        this.reversals = reversals;
        this.followUps = followUps;
        this.movements = movements;
    }

    /** Must succeed before any call that can move money. Only the charge with this provider id may be confirmed. */
    public boolean markSent(Payment pending, @Nullable String providerId) {
        return transactions.write(() -> updates.markSent(pending, providerId, clock.instant()));
    }

    /** Settles the payment if the attempt proves an outcome. Otherwise it stays pending, and the reconciler takes over. */
    public AttemptRecord recordAttempt(
            Payment pending, Attempt attempt, Attempt.Trigger trigger, CircuitSnapshot circuit) {
        return transactions.write(() -> {
            boolean late = trigger == Attempt.Trigger.REQUEST && !pending.beingAttempted(clock.instant());
            List<RunEvent> events = history.eventsOf(pending, attempt, circuit);
            Optional<Settlement> settlement = attempt.settlement();
            if (attempt.metOutage() && mayWaitLonger(pending)) {
                waitAfter(pending, attempt, events);
                return new AttemptRecord(payments.get(pending.id()), late);
            }
            if (settlement.filter(end -> end.status() == SUCCEEDED).isPresent()
                    && attempt instanceof Attempt.Made made
                    && made.answer().error() == null) {
                // A paid attempt leaves nothing to follow up.
                return new AttemptRecord(
                        settled(pending, settlement.get(), events).orElseGet(() -> payments.get(pending.id())), late);
            }
            if (attempt instanceof Attempt.Refused && trigger == Attempt.Trigger.APPROVAL) {
                returnToWaiting(pending, events);
            } else if (settlement.isEmpty()) {
                history.append(pending, events);
            } else if (settle(pending, settlement.get(), events)
                    && settlement.get().status() == FAILED
                    && trigger == Attempt.Trigger.REQUEST
                    && !late) {
                // No caller has been told 202 about this payment, so a retry with its key may start a new one.
                reservations.releaseKey(
                        pending.terms().source().key(), pending.terms().runId());
            }
            if (attempt instanceof Attempt.Made made) {
                scheduleFollowUp(pending, made);
            }
            return new AttemptRecord(payments.get(pending.id()), late);
        });
    }

    /** Gives the payment a final status, and releases what it no longer needs. Returns false if it has changed. */
    public boolean settle(Payment payment, Settlement settlement, List<RunEvent> causes) {
        return settled(payment, settlement, causes).isPresent();
    }

    private Optional<Payment> settled(Payment payment, Settlement settlement, List<RunEvent> causes) {
        requireLegal(payment, settlement.status());
        boolean paid = settlement.status() == SUCCEEDED;
        return transactions.write(() -> {
            Instant at = requireNonNullElse(settlement.at(), clock.instant());
            Optional<Payment> settled = updates.settle(
                    payment, settlement.status(), settlement.providerId(), paid ? null : settlement.code(), at);
            if (settled.isEmpty()) {
                if (paid) {
                    // A report that money moved is never dropped. The reconciler asks the provider again.
                    updates.prompt(payment.id(), clock.instant());
                }
                return settled;
            }
            if (payment.status() == SUCCEEDED) {
                movements.reverse(payment, requireNonNull(payment.result().settledAt()), at);
            }
            if (!paid) {
                reservations.release(payment, settlement.status());
            } else if (!payment.reservesAmount()) {
                reservations.restore(payment, clock.instant());
            }
            if (payment.terms().kind() == PaymentKind.CHARGE && payment.waiting() && payment.schedule() != null) {
                // An earlier try may have left a charge open.
                updates.cancelLater(payment.id(), null, clock.instant());
            }
            history.statusChanged(payment, settlement.status(), causes);
            if (payment.status() == PENDING && !paid && reversals.leftPayeeOwed(settled.get())) {
                flag(payment.id(), FlagReason.PAYEE_OWED);
            }
            return settled;
        });
    }

    /**
     * Ends a charge that was cancelled at the provider because an outage had left it unconfirmed. If it may wait longer, it
     * is scheduled as a new generation. A charge that a person has had to look at is never sent again.
     */
    public void endUnconfirmed(Payment pending, Settlement failure, List<RunEvent> causes) {
        if (mayWaitLonger(pending) && !pending.tracking().processing()) {
            transactions.run(() -> reschedule(pending, null, pending.movement().generation() + 1, causes));
        } else {
            settle(pending, failure, causes);
        }
    }

    /** Ends an attempt that stopped before it was sent. The payment waits if it may. Otherwise it fails, and any charge that it had prepared gets cancelled later. */
    public void failUnsent(Payment pending) {
        if (mayWaitLonger(pending)) {
            transactions.run(() ->
                    reschedule(pending, pending.providerId(), pending.movement().generation(), List.of()));
            return;
        }
        transactions.run(() -> {
            settle(pending, UnpaidCause.NOT_SENT.settlement(), List.of());
            if (pending.terms().kind() == PaymentKind.CHARGE) {
                updates.cancelLater(pending.id(), null, clock.instant());
            }
        });
    }

    /** Changes a settled payment to match the provider's records, and flags it for an operator. */
    public void correct(Payment settled, Settlement settlement, List<RunEvent> causes) {
        transactions.run(() -> {
            if (settle(settled, settlement, causes)) {
                flag(
                        settled.id(),
                        reversals.leftPayeeOwed(payments.get(settled.id()))
                                ? FlagReason.PAYEE_OWED
                                : FlagReason.CHANGED);
            }
        });
    }

    /**
     * Records an operator's resolution of a flagged payment. A payment that gets a new status is checked once more with the provider.
     * One that keeps its status only loses its flag. Returns false if the payment has changed.
     */
    public boolean resolve(Payment flagged, PaymentStatus status, Payment.Review resolution) {
        List<RunEvent> events = List.of(RunEvent.outsideRun("resolved", resolution.at(), resolution));
        boolean changes = flagged.status() != status;
        return transactions.write(() -> {
            if (!(changes
                    ? settle(flagged, new Settlement(status, null, "resolved"), events)
                    : updates.clearFlag(flagged))) {
                return false;
            }
            updates.resolve(flagged.id(), resolution);
            history.decided(flagged, AuditEntry.Action.RESOLVED, status, resolution);
            if (changes) {
                updates.prompt(flagged.id(), clock.instant());
            } else {
                history.append(flagged, events);
            }
            return true;
        });
    }

    /** Records that an open circuit kept an approval from being tried. The payment is still waiting. */
    public void recordRefusedApproval(Payment held, CircuitSnapshot circuit) {
        history.append(held, history.eventsOf(held, new Attempt.Refused(), circuit));
    }

    void flag(String id, FlagReason reason) {
        Payment settled = payments.get(id);
        updates.checked(settled, null, reason);
        history.flagged(settled, reason);
    }

    private boolean mayWaitLonger(Payment pending) {
        return pending.schedule() != null
                && !pending.schedule().ranOutAt(clock.instant())
                && !pending.tracking().flagged();
    }

    /** A prepared charge is kept for the next try. A key under which the provider stored a server error or another request is not used again. */
    private void waitAfter(Payment pending, Attempt attempt, List<RunEvent> events) {
        String providerId = payments.get(pending.id()).providerId();
        ProviderAnswer answer = attempt instanceof Attempt.Made made ? made.answer() : null;
        boolean keyIsSpent = providerId == null
                && pending.terms().kind() == PaymentKind.CHARGE
                && answer != null
                && (answer.serverError() || "idempotency_error".equals(answer.code()));
        reschedule(pending, providerId, pending.movement().generation() + (keyIsSpent ? 1 : 0), events);
        if (answer != null && answer.error() != null) {
            updates.noteProviderError(pending.id(), answer.error());
        }
    }

    /** The payment keeps its key and its reference, and gives its amount back until it is sent again. */
    private void reschedule(Payment pending, @Nullable String providerId, int generation, List<RunEvent> causes) {
        requireLegal(pending, SCHEDULED);
        if (updates.schedule(
                pending, requireNonNull(pending.schedule()).nextTryAfter(clock.instant()), providerId, generation)) {
            reservations.releaseAmount(pending);
            history.statusChanged(pending, SCHEDULED, causes);
        }
    }

    private void returnToWaiting(Payment approved, List<RunEvent> causes) {
        requireLegal(approved, AWAITING_APPROVAL);
        if (updates.returnToWaiting(approved)) {
            reservations.releaseAmount(approved);
            reservations.releasePlace(approved);
            history.statusChanged(approved, AWAITING_APPROVAL, causes);
        }
    }

    private void scheduleFollowUp(Payment pending, Attempt.Made attempt) {
        ProviderAnswer answer = attempt.answer();
        Instant checkAt = clock.instant().plus(settings.reconciler().firstDelay());
        if (attempt.settlement().isEmpty()) {
            updates.leavePending(pending, answer, clock.instant(), checkAt);
        }
        if (answer.error() != null) {
            updates.noteProviderError(pending.id(), answer.error());
        }
        if (answer.kind() == ProviderAnswer.Kind.REJECTED && pending.terms().refundOf() != null) {
            // The charge may have a dispute or a refund that the ledger does not know of.
            followUps.request(pending.terms().refundOf(), clock.instant());
        }
        // If a charge has waited, an earlier try may have prepared it even though this one could not.
        boolean mayHaveWaited = pending.terms().kind() == PaymentKind.CHARGE && pending.schedule() != null;
        if (attempt.leftOpen() || (mayHaveWaited && answer.providerId() == null)) {
            updates.cancelLater(pending.id(), answer.providerId(), checkAt);
        }
    }
}
