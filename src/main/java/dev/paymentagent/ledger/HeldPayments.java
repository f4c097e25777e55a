package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Service;

/** What happens to a held payment while it stays held: the first of two approvals, and the reminder. */
@Service
public class HeldPayments {

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final AuthorityCheck authority;
    private final SpendingControls controls;
    private final PaymentHistory history;
    private final LedgerSettings settings;

    HeldPayments(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            AuthorityCheck authority,
            SpendingControls controls,
            PaymentHistory history,
            LedgerSettings settings) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.authority = authority;
        this.controls = controls;
        this.history = history;
        this.settings = settings;
    }

    /** False if the next approval is the last. It is also false if a rule forbids the payment, which that approval will report. */
    public boolean awaitsFirstApproval(Payment held) {
        try {
            return controls.awaitsFirstApproval(held, authority.require(held.terms()));
        } catch (CommitRefusedException forbidden) {
            return false;
        }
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

    /** Sends one reminder for each held payment that will soon expire. */
    public void remind(Instant now, int limit) {
        for (Payment held : payments.heldWithoutReminder(now.plus(settings.reminderLead()), limit)) {
            transactions.run(() -> {
                if (updates.markReminded(held, now)
                        && now.isBefore(requireNonNull(held.hold()).expiresAt())) {
                    history.askForApproval(EventPublisher.Topic.PAYMENT_APPROVAL_REMINDER, held);
                }
            });
        }
    }
}
