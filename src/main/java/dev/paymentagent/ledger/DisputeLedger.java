package dev.paymentagent.ledger;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.DisputeStatus;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Keeps a charge's disputes as the provider reports them. The charge's status stays as it is. */
@Service
public class DisputeLedger {

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final PaymentHistory history;
    private final FollowUpRepository followUps;
    private final Movements movements;
    private final Clock clock;

    DisputeLedger(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            PaymentHistory history,
            FollowUpRepository followUps,
            Movements movements,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.history = history;
        this.followUps = followUps;
        this.movements = movements;
        this.clock = clock;
    }

    /**
     * Stores the disputes, unless a newer reading has begun since the claim. The charge is flagged when a dispute opens and
     * when one is lost. Its reference is freed if the debt is unpaid again.
     *
     * @param next when to read them again, or null for never
     */
    public void record(FollowUpRepository.Claim claim, List<Dispute> found, @Nullable Instant next) {
        transactions.run(() -> {
            if (followUps.finish(claim, next)) {
                store(payments.get(claim.paymentId()), found);
            }
        });
    }

    /** Whether a dispute is new, or has gone from an inquiry to a chargeback. */
    static boolean opens(@Nullable DisputeStatus before, DisputeStatus now) {
        return before == null || (now.withdrawsMoney() && !before.withdrawsMoney());
    }

    /** A new dispute took its money when it was opened. The provider does not say when a later change moved money, so that counts now. */
    private void recordWithdrawals(Payment charge, List<Dispute> found, List<Dispute> changed) {
        long more = Dispute.withdrawnOf(found, charge.terms().money()).minorUnits()
                - charge.disputed().minorUnits();
        Dispute latest = Collections.max(changed, Comparator.comparing(Dispute::openedAt));
        boolean isNew = charge.disputes().stream().noneMatch(known -> known.id().equals(latest.id()));
        if (more != 0) {
            movements.withdraw(charge, more, more > 0 && isNew ? latest.openedAt() : clock.instant());
        }
    }

    private void store(Payment charge, List<Dispute> found) {
        List<Dispute> changed = found.stream()
                .filter(dispute -> !charge.disputes().contains(dispute))
                .toList();
        if (changed.isEmpty()) {
            return;
        }
        Map<String, DisputeStatus> before =
                charge.disputes().stream().collect(Collectors.toMap(Dispute::id, Dispute::status));
        boolean unpaid = Dispute.leaveDebtUnpaid(found, charge.terms());
        boolean wasUnpaid = Dispute.leaveDebtUnpaid(charge.disputes(), charge.terms());
        boolean lossChanged =
                Dispute.lost(found).size() != Dispute.lost(charge.disputes()).size();
        boolean flag =
                lossChanged || changed.stream().anyMatch(dispute -> opens(before.get(dispute.id()), dispute.status()));
        updates.setDisputes(charge, found, flag);
        recordWithdrawals(charge, found, changed);
        if (unpaid && !wasUnpaid) {
            reservations.releaseReference(charge);
        } else if (wasUnpaid && !unpaid) {
            // A lost dispute is now and then won after all. If the debt was paid again meanwhile, the flag shows it to
            // a person.
            reservations.takeReference(charge);
        }
        changed.forEach(dispute -> history.disputeChanged(charge, before.get(dispute.id()), dispute));
        if (flag && charge.tracking().flag() != FlagReason.DISPUTED) {
            history.flagged(charge, FlagReason.DISPUTED);
        }
    }
}
