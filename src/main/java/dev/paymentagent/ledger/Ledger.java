package dev.paymentagent.ledger;

import static dev.paymentagent.payment.PaymentStatus.AWAITING_APPROVAL;
import static dev.paymentagent.payment.PaymentStatus.CANCELLED;
import static dev.paymentagent.payment.PaymentStatus.DECLINED;
import static dev.paymentagent.payment.PaymentStatus.FAILED;
import static dev.paymentagent.payment.PaymentStatus.PENDING;
import static dev.paymentagent.payment.PaymentStatus.SUCCEEDED;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.agent.core.ChoiceResolver;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Makes every change to a payment's status. Each public method is one transaction over the payment's row, its
 * reservations, its run's events and the outbox. None calls the provider.
 *
 * <p>A method that takes a {@link Payment} changes it only if nobody else has since it was read.
 */
@Service
public class Ledger {

    /** The legal changes of status. A final status changes only when the provider's records contradict it. */
    private static final Map<PaymentStatus, Set<PaymentStatus>> TRANSITIONS = Map.of(
            AWAITING_APPROVAL, Set.of(PENDING, CANCELLED),
            PENDING, Set.of(SUCCEEDED, DECLINED, FAILED, CANCELLED, AWAITING_APPROVAL),
            SUCCEEDED, Set.of(DECLINED, FAILED),
            DECLINED, Set.of(SUCCEEDED, PENDING),
            FAILED, Set.of(SUCCEEDED, PENDING),
            CANCELLED, Set.of(SUCCEEDED, PENDING));

    /** Time for the transactions before and after the provider's calls. */
    private static final Duration LEASE_MARGIN = Duration.ofSeconds(5);

    public sealed interface Opening {
        /** @param decision the agent's, with any hold or trip that the spending controls have added */
        record Opened(Payment payment, Decision decision) implements Opening {}

        /** A key, a reference, a limit or the caller's authority changed after the decision. Nothing was stored. */
        record Refused(DecidedRun overruled) implements Opening {}
    }

    public sealed interface Approval {
        record Approved(Payment pending) implements Approval {}

        /** A rule forbids the payment at present. It is still waiting. */
        record Denied(String reason) implements Approval {}

        record NotWaiting() implements Approval {}
    }

    public record DryRun(DecidedRun decided, @Nullable String similarTo) {}

    /** @param late whether the attempt outlasted its lease, so that a repeat of the request may have been told 202 */
    public record AttemptRecord(Payment payment, boolean late) {}

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final SpendingControls controls;
    private final PaymentHistory history;
    private final LedgerSettings settings;
    private final Clock clock;

    Ledger(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            SpendingControls controls,
            PaymentHistory history,
            LedgerSettings settings,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.controls = controls;
        this.history = history;
        this.settings = settings;
        this.clock = clock;
    }

    /**
     * Stores a decided payment, pending or held, with its run, its key, its reference and its share of the limits.
     *
     * @param unlessHeld the refusal for a payment that may be held but not sent. Null if it may be sent
     */
    public Opening open(String id, DecidedRun decided, Outcome.Payable outcome, Outcome.@Nullable Refuse unlessHeld) {
        PaymentTerms terms = termsOf(decided, outcome);
        Instant now = clock.instant();
        Runnable writeRun = history.prepareRun(decided, id, statusOf(outcome));
        try {
            return transactions.write(() -> {
                writeRun.run();
                reservations.takeKeyAndReference(decided, id);
                SpendingControls.Screening screening = controls.screen(decided.submission(), terms, outcome, now);
                Outcome.Payable allowed = unlessRefused(screening.applyTo(outcome), unlessHeld);
                int approvals = screening.authority().limits().needsTwoApprovals(terms.money()) ? 2 : 1;
                Payment.Hold hold = allowed instanceof Outcome.Hold
                        ? new Payment.Hold(allowed.message(), now.plus(settings.approvalExpiry()), approvals, null)
                        : null;
                Payment payment = insert(
                        Payment.fresh(id, terms, statusOf(allowed), now, hold, screening.similarTo()), screening);
                return new Opening.Opened(payment, history.amendRun(decided, payment, allowed, screening.trips()));
            });
        } catch (CommitRefusedException refused) {
            controls.reportRefusal(terms.spentAt(now), refused.trips());
            return new Opening.Refused(history.overrule(decided, refusalOf(decided, refused), refused.trips()));
        }
    }

    /** What {@link #open} would make of the payment now. Nothing is stored. */
    public DryRun dryRun(DecidedRun decided, Outcome.Payable outcome, Outcome.@Nullable Refuse unlessHeld) {
        PaymentTerms terms = termsOf(decided, outcome);
        try {
            SpendingControls.Screening screening =
                    controls.screen(decided.submission(), terms, outcome, clock.instant());
            Outcome.Payable allowed = unlessRefused(screening.applyTo(outcome), unlessHeld);
            reservations.requireRoomForRefund(terms, screening.authority());
            return new DryRun(history.overrule(decided, allowed, screening.trips()), screening.similarTo());
        } catch (CommitRefusedException refused) {
            String earlier = refused.refusal() instanceof Outcome.Refuse refusal ? refusal.earlierPaymentId() : null;
            return new DryRun(history.overrule(decided, refused.refusal(), refused.trips()), earlier);
        }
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
            List<RunEvent> events = eventsOf(pending, attempt, circuit);
            Optional<Settlement> settlement = attempt.settlement();
            if (attempt instanceof Attempt.Refused && trigger == Attempt.Trigger.APPROVAL) {
                returnToWaiting(pending, events);
            } else if (settlement.isEmpty()) {
                history.append(pending, events);
            } else if (settle(pending, settlement.get(), events)
                    && settlement.get().status() == FAILED
                    && trigger == Attempt.Trigger.REQUEST
                    && !late) {
                // No caller has been told 202 about this payment, so a retry with its key may start a new one.
                reservations.releaseKey(pending.terms().key(), pending.terms().runId());
            }
            if (attempt instanceof Attempt.Made made) {
                scheduleFollowUp(pending, made);
            }
            return new AttemptRecord(payments.get(pending.id()), late);
        });
    }

    /** Makes a held payment pending. Its caller, payer, payee and limits are checked again. */
    public Approval approve(Payment held, Payment.Review review) {
        requireLegal(held, PENDING);
        try {
            return transactions.write(() -> {
                if (!updates.approve(held, newLease())) {
                    return new Approval.NotWaiting();
                }
                SpendingControls.Screening screening = controls.screenApproved(held, review);
                updates.countOn(held.id(), reservations.reserveAmount(held.terms(), screening));
                updates.review(held.id(), review);
                history.decided(held, AuditEntry.Action.APPROVED, PENDING, review);
                List<RunEvent> events = new ArrayList<>(history.brakeEvents(screening.trips()));
                events.add(RunEvent.outsideRun("approved", review.at(), review));
                history.statusChanged(held, PENDING, events);
                return new Approval.Approved(payments.get(held.id()));
            });
        } catch (CommitRefusedException refused) {
            controls.reportRefusal(held.terms().spentAt(review.at()), refused.trips());
            history.append(held, history.brakeEvents(refused.trips()));
            return new Approval.Denied(refused.refusal().message());
        }
    }

    /** Cancels a held payment that a person rejected or withdrew. Returns false if it is not held. */
    public boolean cancel(Payment held, UnpaidCause cause, Payment.Review review) {
        return held.status() == AWAITING_APPROVAL
                && transactions.write(() -> {
                    boolean settled = settle(
                            held,
                            cause.settlement(),
                            List.of(RunEvent.outsideRun(EnumNames.of(cause), review.at(), review)));
                    if (settled) {
                        updates.review(held.id(), review);
                        history.decided(
                                held,
                                cause == UnpaidCause.REJECTED
                                        ? AuditEntry.Action.REJECTED
                                        : AuditEntry.Action.WITHDRAWN,
                                CANCELLED,
                                review);
                    }
                    return settled;
                });
    }

    /** Gives the payment a final status, and releases what it no longer needs. Returns false if it has changed. */
    public boolean settle(Payment payment, Settlement settlement, List<RunEvent> causes) {
        requireLegal(payment, settlement.status());
        boolean paid = settlement.status() == SUCCEEDED;
        return transactions.write(() -> {
            if (!updates.settle(
                    payment, settlement.status(), settlement.providerId(), paid ? null : settlement.code())) {
                if (paid) {
                    // A report that money moved is never dropped. The reconciler asks the provider again.
                    updates.prompt(payment.id(), clock.instant());
                }
                return false;
            }
            if (!paid) {
                reservations.release(payment);
            } else if (!payment.reservesAmount()) {
                reservations.restore(payment, clock.instant());
            }
            history.statusChanged(payment, settlement.status(), causes);
            return true;
        });
    }

    /** Fails a payment whose attempt stopped before it was sent. Any charge that it had prepared gets cancelled later. */
    public void failUnsent(Payment pending) {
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
                Payment corrected = payments.get(settled.id());
                updates.checked(corrected, null, true);
                history.flagged(corrected, "was changed by the provider after it had settled");
            }
        });
    }

    /**
     * Records an operator's resolution of a flagged payment. A pending payment gets the status, and is checked once
     * more with the provider. A settled one only loses its flag. Returns false if the payment has changed.
     */
    public boolean resolve(Payment flagged, PaymentStatus status, Payment.Review resolution) {
        List<RunEvent> events = List.of(RunEvent.outsideRun("resolved", resolution.at(), resolution));
        boolean pending = flagged.status() == PENDING;
        return transactions.write(() -> {
            if (!(pending
                    ? settle(flagged, new Settlement(status, null, "resolved"), events)
                    : updates.clearFlag(flagged))) {
                return false;
            }
            updates.resolve(flagged.id(), resolution);
            history.decided(flagged, AuditEntry.Action.RESOLVED, status, resolution);
            if (pending) {
                updates.prompt(flagged.id(), clock.instant());
            } else {
                history.append(flagged, events);
            }
            return true;
        });
    }

    /**
     * Stores a payment that the provider has paid or is paying, whatever our row says or if there is none. Returns
     * false if another payment has its key or its reference.
     */
    public boolean importFromProvider(String id, PaymentTerms terms, ProviderEntry entry) {
        return transactions.write(() -> {
            if (payments.find(id).isEmpty()) {
                updates.insert(Payment.fresh(id, terms, FAILED, entry.createdAt(), null, null), null, null);
            }
            Payment stored = payments.get(id);
            boolean unique = true;
            if (stored.status() != PENDING) {
                requireLegal(stored, PENDING);
                unique = reservations.restore(stored, entry.createdAt());
            }
            updates.reopen(id, entry.providerId(), entry.createdAt(), clock.instant());
            history.imported(stored);
            if (entry.state() == ProviderAnswer.Kind.PAID) {
                ProviderCall call =
                        new ProviderCall("import", id, ProviderAnswer.of(entry.state(), entry.providerId()));
                settle(payments.get(id), Settlement.paid(entry.providerId()), List.of(call.toEvent(clock.instant())));
            }
            return unique;
        });
    }

    /** Records that an open circuit kept an approval from being tried. The payment is still waiting. */
    public void recordRefusedApproval(Payment held, CircuitSnapshot circuit) {
        history.append(held, eventsOf(held, new Attempt.Refused(), circuit));
    }

    private PaymentTerms termsOf(DecidedRun decided, Outcome.Payable outcome) {
        return outcome.intent() instanceof Intent.Refund refund
                ? PaymentTerms.ofRefund(decided, refund, payments.get(refund.paymentId()))
                : PaymentTerms.ofCharge(decided, outcome.intent());
    }

    /** An answer gets the same reply whether its payee changed before it was decided, or just after. */
    private static Outcome refusalOf(DecidedRun decided, CommitRefusedException refused) {
        boolean payeeChanged =
                refused.trips().stream().anyMatch(trip -> trip.name().equals("policy:payee"));
        return payeeChanged && decided.request().command() instanceof AgentRequest.Reply
                ? ChoiceResolver.PAYEE_CHANGED
                : refused.refusal();
    }

    private static Outcome.Payable unlessRefused(Outcome.Payable outcome, Outcome.@Nullable Refuse unlessHeld) {
        if (unlessHeld != null && outcome instanceof Outcome.Pay) {
            throw new CommitRefusedException(unlessHeld);
        }
        return outcome;
    }

    private static PaymentStatus statusOf(Outcome.Payable outcome) {
        return outcome instanceof Outcome.Hold ? AWAITING_APPROVAL : PENDING;
    }

    private Payment insert(Payment payment, SpendingControls.Screening screening) {
        controls.reportExceeded(screening);
        if (payment.status() == AWAITING_APPROVAL) {
            reservations.requireRoomForRefund(payment.terms(), screening.authority());
            updates.insert(payment, null, null);
            history.askForApproval(EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED, payment);
            return payment;
        }
        LocalDate day = reservations.reserveAmount(payment.terms(), screening);
        PaymentUpdates.Lease lease = newLease();
        updates.insert(payment, day, lease);
        return payment.leased(day, lease.until());
    }

    private void returnToWaiting(Payment approved, List<RunEvent> causes) {
        requireLegal(approved, AWAITING_APPROVAL);
        if (updates.returnToWaiting(approved)) {
            reservations.releaseAmount(approved);
            history.statusChanged(approved, AWAITING_APPROVAL, causes);
        }
    }

    private List<RunEvent> eventsOf(Payment payment, Attempt attempt, CircuitSnapshot circuit) {
        if (!(attempt instanceof Attempt.Made made)) {
            return List.of(history.event("circuit_refused", circuit));
        }
        RunEvent call = new ProviderCall("attempt", payment.id(), made.answer()).toEvent(clock.instant());
        return made.fault().isPresent() && circuit.state() == CircuitState.OPEN
                ? List.of(call, history.event("circuit_opened", circuit))
                : List.of(call);
    }

    private void scheduleFollowUp(Payment pending, Attempt.Made attempt) {
        ProviderAnswer answer = attempt.answer();
        Instant checkAt = clock.instant().plus(settings.reconciler().firstDelay());
        if (attempt.settlement().isEmpty()) {
            updates.leavePending(pending, answer, checkAt);
        }
        if (answer.error() != null) {
            updates.noteProviderError(pending.id(), answer.error());
        }
        if (attempt.leftOpen()) {
            updates.cancelLater(pending.id(), answer.providerId(), checkAt);
        }
    }

    private PaymentUpdates.Lease newLease() {
        Instant until = clock.instant().plus(settings.providerTimeout()).plus(LEASE_MARGIN);
        return new PaymentUpdates.Lease(until, until.plus(settings.reconciler().firstDelay()));
    }

    private static void requireLegal(Payment payment, PaymentStatus next) {
        if (!TRANSITIONS.getOrDefault(payment.status(), Set.of()).contains(next)) {
            throw new IllegalStateException(
                    "Payment " + payment.id() + " cannot go from " + payment.status() + " to " + next);
        }
    }
}
