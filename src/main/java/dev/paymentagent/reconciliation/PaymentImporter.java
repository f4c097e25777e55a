package dev.paymentagent.reconciliation;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.ImportLedger;
import dev.paymentagent.ledger.Ledger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.ledger.UnpaidCause;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.reconciliation.BooksReport.Discrepancy;
import dev.paymentagent.reconciliation.BooksReport.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Repairs the ledger from the provider's records, with each payment's key and reference. */
@Component
public class PaymentImporter {

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final ImportLedger imports;
    private final ImportConflicts conflicts;
    private final ProviderTags tags;
    private final PaymentTool paymentTool;
    private final AdoptionService adoptions;
    private final Ledger ledger;

    PaymentImporter(
            Transactions transactions,
            PaymentRepository payments,
            ImportLedger imports,
            ImportConflicts conflicts,
            ProviderTags tags,
            PaymentTool paymentTool,
            AdoptionService adoptions,
            Ledger ledger) {
        this.transactions = transactions;
        this.payments = payments;
        this.imports = imports;
        this.conflicts = conflicts;
        this.tags = tags;
        this.paymentTool = paymentTool;
        this.adoptions = adoptions;
        this.ledger = ledger;
    }

    /**
     * Makes a restored ledger agree with one of the provider's entries, if this installation made it. Returns the difference, if
     * it was about money that moved. Throws a {@link ProviderReadException} if the provider cannot be asked.
     */
    public Optional<Discrepancy> restore(ProviderEntry listed) {
        String id = listed.paymentId();
        boolean unmarked = !tags.madeByAnotherInstallation(listed)
                && tags.predatesIdentity(listed)
                && !ProviderTags.madeByCheck(listed);
        if (id == null || !(tags.madeHere(listed) || unmarked)) {
            return Optional.empty();
        }
        Payment row = payments.find(id).orElse(null);
        // The reconciler follows what the backup has as sent. Anything else may have been sent since.
        if (row != null
                && (row.status() == PaymentStatus.SUCCEEDED
                        || (row.tracking().sentAt() != null
                                && listed.providerId().equals(row.providerId())
                                && !listed.movesMoney()))) {
            return Optional.empty();
        }
        ProviderEntry entry = listed.state() == Kind.OPEN ? cancelled(listed, id) : listed;
        if (entry.movesMoney()) {
            return Optional.of(importEntry(
                    entry,
                    Discrepancy.of(
                            row == null ? Problem.MISSING_HERE : Problem.NOT_PAID_HERE,
                            id,
                            entry.providerId(),
                            entry.money())));
        }
        if (row == null) {
            importChargeOf(entry);
            tags.termsOf(entry).ifPresent(terms -> imports.importUnpaid(id, terms, entry));
        } else if (!row.status().isFinal() && row.tracking().sentAt() == null) {
            // Its caller may have been told that it was declined, and have paid another way.
            ledger.settle(row, UnpaidCause.ENDED_AFTER_BACKUP.settlement(), List.of());
        }
        return Optional.empty();
    }

    /** Returns the difference with what was done about it. */
    Discrepancy importEntry(ProviderEntry entry, Discrepancy found) {
        importChargeOf(entry);
        return transactions.write(() -> {
            Optional<Payment> stored = payments.find(found.paymentId());
            if (stored.isPresent() && stored.get().status() == PaymentStatus.SUCCEEDED) {
                // A running service has settled it since the comparison. Importing it would count its amount twice.
                return found.after(true, "settled meanwhile");
            }
            PaymentTerms terms =
                    stored.map(Payment::terms).or(() -> tags.termsOf(entry)).orElse(null);
            if (terms == null) {
                return found.after(
                        false,
                        tags.callerOf(entry).isEmpty()
                                ? "its caller is not configured"
                                : "its charge is not at the provider");
            }
            List<String> pendingConflicts = conflicts.clearFor(terms);
            if (!imports.importEntry(found.paymentId(), terms, entry)) {
                return found.after(
                        false, "imported, but another payment has its key or reference: it may have been paid twice");
            }
            return pendingConflicts.isEmpty()
                    ? found.after(true, "imported")
                    : found.after(
                            false,
                            "imported; check that what had its key or reference ends unpaid: "
                                    + String.join(", ", pendingConflicts));
        });
    }

    /** A refund's charge is missing if it is older than the period that is imported, or if its adoption was lost too. */
    private void importChargeOf(ProviderEntry refund) {
        String chargeId = refund.chargeProviderId();
        if (chargeId == null || payments.withProviderId(chargeId).isPresent()) {
            return;
        }
        paymentTool.findCharge(chargeId).ifPresent(found -> {
            ProviderEntry charge = found.entry();
            if (charge.paymentId() == null) {
                tags.callerOf(refund).ifPresent(caller -> adoptions.adoptAgain(found, caller, ImportConflicts.IMPORT));
            } else {
                importEntry(charge, Discrepancy.of(Problem.MISSING_HERE, charge.paymentId(), chargeId, charge.money()));
            }
        });
    }

    /** Only a cancellation proves that a charge is unpaid, because its confirmation may still be on its way. */
    private ProviderEntry cancelled(ProviderEntry open, String id) {
        Movement charge = new Movement(
                id,
                open.kind(),
                open.money(),
                requireNonNullElse(open.payer(), Payer.NONE),
                null,
                open.providerId(),
                null,
                Map.of());
        ProviderAnswer answer =
                paymentTool.cancel(charge).orElse(ProviderAnswer.failure(Kind.UNAVAILABLE, "circuit_open"));
        if (answer.kind() != Kind.CLOSED && answer.kind() != Kind.PAID && !answer.stillWorking()) {
            throw new ProviderReadException(answer);
        }
        return new ProviderEntry(
                open.providerId(),
                id,
                open.kind(),
                open.money(),
                answer.kind(),
                open.payer(),
                open.destination(),
                open.tags(),
                open.createdAt(),
                null,
                open.applicationFee());
    }
}
