package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.ledger.Tags;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.run.Budget;
import dev.paymentagent.settings.Callers;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Writes into the ledger a payment that only the provider's books know the truth of, with its key and its reference. */
@Component
class Imports {

    record Result(boolean repaired, String note) {}

    private final Transactions transactions;
    private final Payments payments;
    private final Transitions transitions;
    private final RunLog runLog;
    private final Reservations reservations;
    private final Rivals rivals;
    private final Settlements settlements;
    private final Callers callers;
    private final Clock clock;

    Imports(
            Transactions transactions,
            Payments payments,
            Transitions transitions,
            RunLog runLog,
            Reservations reservations,
            Rivals rivals,
            Settlements settlements,
            Callers callers,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.transitions = transitions;
        this.runLog = runLog;
        this.reservations = reservations;
        this.rivals = rivals;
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
            List<String> pendingRivals = rivals.makeWayFor(found.get().terms());
            // Whatever the row said, it first becomes a sent, pending payment that holds its amount and its names.
            boolean hasNames =
                    found.get().status() == PaymentStatus.PENDING || reservations.force(found.get(), entry.createdAt());
            transitions.reopen(id, entry.providerId(), entry.createdAt(), clock.instant());
            runLog.attach(found.get().terms().runId(), id);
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
        return Tags.termsOf(entry, callers.names(), payments::find).map(terms -> {
            Payment payment = Payment.fresh(id, terms, PaymentStatus.FAILED, entry.createdAt(), null);
            transitions.insert(payment, null, null);
            Run.Origin origin = new Run.Origin(terms.caller(), "import", null, terms.key(), null);
            // A run that was paused in the backup is already there, and keeps its record.
            runLog.save(
                    new Run(terms.runId(), origin, "pending", id, null, null, Budget.NONE, 0, entry.createdAt(), null));
            return payment;
        });
    }
}
