package dev.paymentagent.processing.reconciliation;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentImports;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentTerms;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.support.database.Transactions;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Repairs the ledger from one of the provider's records, with the payment's key and reference. */
@Component
class PaymentImporter {

    record Result(boolean repaired, String note) {}

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentImports imports;
    private final ImportConflicts conflicts;
    private final CallerRegistry callers;

    PaymentImporter(
            Transactions transactions,
            PaymentRepository payments,
            PaymentImports imports,
            ImportConflicts conflicts,
            CallerRegistry callers) {
        this.transactions = transactions;
        this.payments = payments;
        this.imports = imports;
        this.conflicts = conflicts;
        this.callers = callers;
    }

    Result importEntry(ProviderEntry entry, String id) {
        return transactions.write(() -> {
            Optional<Payment> stored = payments.find(id);
            if (stored.isPresent() && stored.get().status() == PaymentStatus.SUCCEEDED) {
                // A running service has settled it since the comparison. Importing it would count its amount twice.
                return new Result(true, "settled meanwhile");
            }
            PaymentTerms terms = stored.map(Payment::terms)
                    .or(() -> ProviderTags.termsOf(entry, callers.knownNames(), payments::find))
                    .orElse(null);
            if (terms == null) {
                return new Result(false, "its caller is not configured, or its charge is outside the range");
            }
            List<String> pendingConflicts = conflicts.clearFor(terms);
            if (!imports.importEntry(id, terms, entry)) {
                return new Result(
                        false, "imported, but another payment has its key or reference: it may have been paid twice");
            }
            return pendingConflicts.isEmpty()
                    ? new Result(true, "imported")
                    : new Result(
                            false,
                            "imported; check that what had its key or reference ends unpaid: "
                                    + String.join(", ", pendingConflicts));
        });
    }
}
