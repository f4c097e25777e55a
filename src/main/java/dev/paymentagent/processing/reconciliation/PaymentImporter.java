package dev.paymentagent.processing.reconciliation;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.ledger.Reservations;
import dev.paymentagent.ledger.Settlements;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Writes into the ledger a payment that only the provider's books know the truth of, with its key and its reference. */
@Component
class PaymentImporter {

    record Result(boolean repaired, String note) {}

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final RunRepository runs;
    private final Reservations reservations;
    private final ImportConflicts conflicts;
    private final Settlements settlements;
    private final CallerRegistry callers;
    private final Clock clock;

    PaymentImporter(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            RunRepository runs,
            Reservations reservations,
            ImportConflicts conflicts,
            Settlements settlements,
            CallerRegistry callers,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.runs = runs;
        this.reservations = reservations;
        this.conflicts = conflicts;
        this.settlements = settlements;
        this.callers = callers;
        this.clock = clock;
    }

    Result bringBack(ProviderEntry entry, String id) {
        return transactions.write(() -> {
            Optional<Payment> found = payments.find(id).or(() -> insert(entry, id));
            if (found.isEmpty()) {
                return new Result(false, "its caller is not configured, or its charge is outside the range");
            }
            if (found.get().status() == PaymentStatus.SUCCEEDED) {
                // A running service got there first. Taking its amount again would count it twice.
                return new Result(true, "settled meanwhile");
            }
            List<String> pendingRivals = conflicts.makeWayFor(found.get().terms());
            // Whatever the row said, it first becomes a sent, pending payment that holds its amount and its names.
            boolean hasNames =
                    found.get().status() == PaymentStatus.PENDING || reservations.force(found.get(), entry.createdAt());
            updates.reopen(id, entry.providerId(), entry.createdAt(), clock.instant());
            runs.attach(found.get().terms().runId(), id);
            if (entry.state() == ProviderAnswer.Kind.PAID) {
                Payment pending = payments.get(id);
                ProviderAnswer paid = ProviderAnswer.of(entry.state(), entry.providerId());
                settlements.settle(
                        pending,
                        new Settlements.Ending(PaymentStatus.SUCCEEDED, entry.providerId(), null),
                        List.of(settlements.providerCall("import", pending, paid)));
            }
            return resultOf(hasNames, pendingRivals);
        });
    }

    private static Result resultOf(boolean hasNames, List<String> pendingRivals) {
        if (!hasNames) {
            return new Result(
                    false, "imported, but another payment has its key or reference: it may have been paid twice");
        }
        if (!pendingRivals.isEmpty()) {
            return new Result(
                    false,
                    "imported; check that what had its key or reference ends unpaid: "
                            + String.join(", ", pendingRivals));
        }
        return new Result(true, "imported");
    }

    private Optional<Payment> insert(ProviderEntry entry, String id) {
        return ProviderTags.termsOf(entry, callers.names(), payments::find).map(terms -> {
            Payment payment = Payment.fresh(id, terms, PaymentStatus.FAILED, entry.createdAt(), null);
            updates.insert(payment, null, null);
            Run.Origin origin = new Run.Origin(terms.caller(), "import", null, terms.key(), null);
            // A run that was paused in the backup is already there, and keeps its record.
            runs.save(
                    new Run(terms.runId(), origin, "pending", id, null, null, Budget.NONE, 0, entry.createdAt(), null));
            return payment;
        });
    }
}
