package dev.paymentagent.ledger;

import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.RefusedException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Stores what the provider has paid or is paying, and the ledger does not know of. Each public method is one transaction. */
@Service
public class ImportLedger {

    private final Transactions transactions;
    private final Ledger ledger;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final PaymentHistory history;
    private final Locks locks;
    private final Clock clock;
    private final ProviderTags tags;
    private final TransferReversals reversals;
    private final PayeeRepository payees;
    private final FollowUpRepository followUps;

    ImportLedger(
            Transactions transactions,
            Ledger ledger,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            PaymentHistory history,
            Locks locks,
            Clock clock,
            ProviderTags tags,
            TransferReversals reversals,
            PayeeRepository payees,
            FollowUpRepository followUps) {
        this.transactions = transactions;
        this.ledger = ledger;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.history = history;
        this.locks = locks;
        this.clock = clock;
        this.tags = tags;
        this.reversals = reversals;
        this.payees = payees;
        this.followUps = followUps;
    }

    /** Stores the entry, whatever our row says or if there is none. Returns false if another payment has its key or its reference. */
    public boolean importEntry(String id, PaymentTerms terms, ProviderEntry entry) {
        return transactions.write(() -> {
            insertIfMissing(id, terms);
            Payment stored = payments.get(id);
            boolean unique = true;
            if (stored.status() != PaymentStatus.PENDING) {
                Transitions.requireLegal(stored, PaymentStatus.PENDING);
                unique = reservations.restore(stored, entry.createdAt());
            }
            updates.reopen(id, entry.providerId(), entry.createdAt(), clock.instant());
            history.imported(stored, PaymentStatus.PENDING);
            if (entry.state() == ProviderAnswer.Kind.PAID) {
                ProviderCall call =
                        new ProviderCall("import", id, ProviderAnswer.of(entry.state(), entry.providerId()));
                ledger.settle(
                        payments.get(id),
                        Settlement.paid(entry.providerId()).dated(entry.createdAt()),
                        List.of(call.toEvent(clock.instant())));

                if (!unique) {
                    ledger.flag(id, FlagReason.CONFLICT);
                }
            }
            return unique;
        });
    }

    /** Stores a lost payment that ended unpaid. It takes no key and no reference, since a later one may have had them. */
    public void importUnpaid(String id, PaymentTerms terms, ProviderEntry entry) {
        PaymentStatus status = terms.kind() == PaymentKind.REFUND ? PaymentStatus.DECLINED : PaymentStatus.FAILED;
        transactions.run(() -> {
            if (insertIfMissing(id, terms)) {
                updates.settle(
                        payments.get(id),
                        status,
                        entry.providerId(),
                        EnumNames.of(UnpaidCause.ENDED_AFTER_BACKUP),
                        entry.createdAt());
                Payment ended = payments.get(id);
                history.imported(ended, status);
                // The backup may have its run as paused, with the reference.
                reservations.releaseReference(ended);
                if (reversals.leftPayeeOwed(ended)) {
                    ledger.flag(id, FlagReason.PAYEE_OWED);
                }
            }
        });
    }

    /** The terms that a charge which was made elsewhere gets when it is adopted. */
    public PaymentTerms adoptedTerms(ProviderCharge found, String caller, Labels labels, boolean selfAdopted) {
        ProviderEntry charge = found.entry();
        Optional<Payee> payee = Optional.ofNullable(charge.destination()).flatMap(payees::withAccount);
        return charge.chargeTerms(
                runIdOf(charge),
                caller,
                payee.map(Payee::id).orElse(null),
                payee.map(Payee::name).orElse(null),
                labels.forOrder(found.order()),
                new PaymentTerms.Source(null, DecidedBy.REQUEST, Origin.ADOPTED, null, selfAdopted, null));
    }

    /** Stores such a charge, and has its refunds and disputes read. Returns false, and stores nothing, if the ledger already has it. */
    public boolean adopt(ProviderEntry charge, PaymentTerms terms, Payment.Review adoption) {
        return transactions.write(() -> {
            locks.exclusive("provider " + charge.providerId());
            if (payments.withProviderId(charge.providerId()).isPresent()) {
                return false;
            }
            if (!importEntry(idOf(charge), terms, charge)) {
                throw new RefusedException(
                        ErrorCode.DUPLICATE_REFERENCE,
                        "This reference already belongs to another payment of that caller.");
            }
            history.adopted(payments.get(idOf(charge)), adoption);
            followUps.request(idOf(charge), clock.instant());
            return true;
        });
    }

    /** Stores each of a charge's refunds that the ledger lacks, and has any that the ledger contradicts checked again. */
    public void recordRefunds(Payment charge, List<ProviderEntry> refunds) {
        for (ProviderEntry refund : refunds) {
            Optional<Payment> stored = rowOf(refund);
            if (stored.isEmpty() && refund.movesMoney()) {
                Optional<PaymentTerms> ours =
                        tags.termsOf(refund).filter(terms -> charge.id().equals(terms.refundOf()));
                transactions.run(() -> add(charge, refund, ours));
            } else if (stored.isPresent() && contradicts(refund, stored.get())) {
                transactions.run(() -> updates.prompt(stored.get().id(), clock.instant()));
            }
        }
    }

    /** Whether {@link #recordRefunds} would do anything about this refund. */
    public boolean isNews(ProviderEntry refund) {
        return rowOf(refund).map(stored -> contradicts(refund, stored)).orElse(refund.movesMoney());
    }

    /** Metadata can be copied, so it identifies a refund only while the refund's own id is not known. */
    public Optional<Payment> rowOf(ProviderEntry refund) {
        Optional<Payment> tagged = Optional.ofNullable(refund.paymentId())
                .flatMap(payments::find)
                .filter(row -> row.terms().kind() == PaymentKind.REFUND
                        && (row.providerId() == null || row.providerId().equals(refund.providerId())));
        return tagged.or(() -> payments.withProviderId(refund.providerId()));
    }

    private void add(Payment charge, ProviderEntry refund, Optional<PaymentTerms> ours) {
        locks.exclusive("provider " + refund.providerId());
        if (rowOf(refund).isPresent()) {
            return;
        }
        String ourId = refund.paymentId();
        if (ours.isPresent()
                && ourId != null
                && Ids.isId("pay", ourId)
                && payments.find(ourId).isEmpty()) {
            importEntry(ourId, ours.get(), refund);
        } else {
            importEntry(
                    idOf(refund),
                    charge.refundTerms(
                            runIdOf(refund),
                            charge.terms().caller(),
                            refund.money(),
                            true,
                            Labels.of(null, null),
                            new PaymentTerms.Source(null, DecidedBy.REQUEST, Origin.OUTSIDE)),
                    refund);
        }
    }

    /** A payment's id holds the time when it was ordered, which may be long before the provider heard of it. */
    private boolean insertIfMissing(String id, PaymentTerms terms) {
        boolean missing = payments.find(id).isEmpty();
        if (missing) {
            updates.insert(PaymentRows.of(id, terms, PaymentStatus.FAILED, Ids.timeOf(id)));
        }
        return missing;
    }

    private static boolean contradicts(ProviderEntry refund, Payment stored) {
        return stored.status().isFinal() && refund.movesMoney() != stored.reservesAmount();
    }

    private static String runIdOf(ProviderEntry entry) {
        return Ids.derived("run", entry.createdAt(), entry.providerId());
    }

    private static String idOf(ProviderEntry entry) {
        return Ids.derived("pay", entry.createdAt(), entry.providerId());
    }
}
