package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payee.PayeeEntry;
import dev.paymentagent.payee.PayeeService;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.RefusalException;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Records people's decisions about waiting payments, and reminds them. Each decision is one transaction. */
@Service
public class ApprovalLedger {

    public sealed interface Approval {

        /** The payment is now pending or scheduled. */
        record Approved(Payment payment) implements Approval {}

        /** A rule forbids the payment at present. It is still waiting. */
        record Denied(String reason) implements Approval {}

        record NotWaiting() implements Approval {}
    }

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final AuthorityCheck authority;
    private final SpendingControls controls;
    private final PaymentHistory history;
    private final LedgerSettings settings;
    private final Ledger ledger;
    private final Reservations reservations;
    private final PayeeService payees;
    private final Clock clock;

    ApprovalLedger(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            AuthorityCheck authority,
            SpendingControls controls,
            PaymentHistory history,
            LedgerSettings settings,
            Ledger ledger,
            Reservations reservations,
            PayeeService payees,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.authority = authority;
        this.controls = controls;
        this.history = history;
        this.settings = settings;
        this.ledger = ledger;
        this.reservations = reservations;
        this.payees = payees;
        this.clock = clock;
    }

    /** False if the next approval is the last. It is also false if a rule forbids the payment, which that approval will report. */
    public boolean awaitsFirstApproval(Payment held) {
        return authority
                .find(held.terms())
                .filter(allowed -> controls.awaitsFirstApproval(held, allowed, clock.instant()))
                .isPresent();
    }

    /** Why this person may not approve the payment, if it is because they chose its payee's account. */
    public Optional<String> objectionToApprover(Payment held, String approver) {
        return authority
                .find(held.terms())
                .flatMap(allowed -> controls.objectionToApprover(approver, allowed, clock.instant()))
                .map(BrakeTrip::reason);
    }

    /** Records the first of two approvals, and asks for the second. Returns false if the payment has changed. */
    public boolean approveFirst(Payment held, Payment.Review approval) {
        return transactions.write(() -> {
            if (!updates.approveFirst(held, approval)) {
                return false;
            }
            history.append(held, List.of(RunEvent.outsideRun("first_approval", approval.at(), approval)));
            history.decided(held, AuditEntry.Action.APPROVED, held.status(), approval);
            history.askForApproval(EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED, payments.get(held.id()));
            return true;
        });
    }

    /**
     * Makes a held payment pending, or schedules it if its time has not come or it waits for the provider. Its caller, payer,
     * payee and limits are checked again.
     */
    public Approval approve(Payment held, Payment.Review review, boolean providerIsUp) {
        Schedule before = held.schedule();
        Schedule schedule = before == null ? null : Schedule.starting(review.at(), before.payAt(), before.waitUpTo());
        Instant sendAt = schedule == null ? review.at() : schedule.start();
        boolean later = schedule != null && (!providerIsUp || sendAt.isAfter(review.at()));
        PaymentStatus next = later ? PaymentStatus.SCHEDULED : PaymentStatus.PENDING;
        Transitions.requireLegal(held, next);
        try {
            return transactions.write(() -> {
                if (!(later
                        ? updates.schedule(
                                held, sendAt, held.providerId(), held.movement().generation())
                        : updates.approve(held, settings.leaseFor(held.terms(), clock.instant())))) {
                    return new Approval.NotWaiting();
                }
                SpendingControls.Screening screening = controls.screenApproved(held, review, sendAt);
                if (later) {
                    reservations.reservePlace(screening);
                    updates.count(held.id(), held.counting().admitted(review.at(), sendAt));
                } else {
                    reservations.reserveAmount(held, screening, review.at());
                }
                if (schedule != null) {
                    updates.restartWait(held.id(), schedule);
                }
                PayeeEntry payee = screening.authority().payee();
                if (payee != null && payee.changes().containsKey(held.terms().rail())) {
                    payees.noteApproved(payee.payee(), held.terms().rail());
                }
                updates.noteApproval(held.id(), review);
                history.decided(held, AuditEntry.Action.APPROVED, next, review);
                List<RunEvent> events = new ArrayList<>(history.brakeEvents(screening.trips()));
                events.add(RunEvent.outsideRun("approved", review.at(), review));
                history.statusChanged(held, next, events);
                return new Approval.Approved(payments.get(held.id()));
            });
        } catch (RefusalException refused) {
            controls.reportRefusal(held.spentAt(sendAt), refused.trips());
            history.append(held, history.brakeEvents(refused.trips()));
            return new Approval.Denied(refused.getMessage());
        }
    }

    /** Cancels a payment that a person rejected or withdrew. Returns false if it is too late for that. */
    public boolean cancel(Payment waiting, UnpaidCause cause, Payment.Review review) {
        return waiting.canBeWithdrawn()
                && transactions.write(() -> {
                    boolean settled = ledger.settle(
                            waiting,
                            cause.settlement(),
                            List.of(RunEvent.outsideRun(EnumNames.of(cause), review.at(), review)));
                    if (settled) {
                        updates.review(waiting.id(), review);
                        history.decided(
                                waiting,
                                cause == UnpaidCause.REJECTED
                                        ? AuditEntry.Action.REJECTED
                                        : AuditEntry.Action.WITHDRAWN,
                                PaymentStatus.CANCELLED,
                                review);
                    }
                    return settled;
                });
    }

    /** Sends one reminder for each held payment that will soon expire. */
    public void remind(Instant now, int limit) {
        for (Payment held : payments.heldWithoutReminder(now.plus(settings.reminderLead()), limit)) {
            transactions.run(() -> {
                if (updates.markReminded(held, now)
                        && now.isBefore(requireNonNull(held.reviews().hold()).expiresAt())) {
                    history.askForApproval(EventPublisher.Topic.PAYMENT_APPROVAL_REMINDER, held);
                }
            });
        }
    }
}
