package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Key;
import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.References;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.ledger.Terms;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.PaymentStatus;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * The runs that hold the key or the reference of a payment being imported. After the backup they ended unpaid and let
 * it go. Left as they are, they would answer "not charged" for a key that was paid, or pay the same debt again.
 */
@Component
class Rivals {

    private static final String IMPORT = "reconcile --import";

    private final Keys keys;
    private final References references;
    private final RunLog runLog;
    private final Payments payments;
    private final Transitions transitions;
    private final Pauses pauses;
    private final Clock clock;

    Rivals(
            Keys keys,
            References references,
            RunLog runLog,
            Payments payments,
            Transitions transitions,
            Pauses pauses,
            Clock clock) {
        this.keys = keys;
        this.references = references;
        this.runLog = runLog;
        this.payments = payments;
        this.transitions = transitions;
        this.pauses = pauses;
        this.clock = clock;
    }

    /** Frees both names, unless a paid payment has them. Returns the rivals that are pending, and so may yet be paid. */
    List<String> makeWayFor(Terms terms) {
        List<String> pending = new ArrayList<>();
        Key key = terms.key();
        if (key != null) {
            keys.find(key.hash(), clock.instant())
                    .map(Keys.Use::runId)
                    .filter(runId -> !runId.equals(terms.runId()) && stop(runId, pending))
                    .ifPresent(runId -> keys.release(key, runId));
        }
        String reference = terms.referenceHash();
        if (reference != null) {
            Optional.ofNullable(references
                            .holder(terms.caller(), reference, terms.runId())
                            .runId())
                    .filter(runId -> stop(runId, pending))
                    .ifPresent(runId -> references.release(terms.caller(), reference, runId));
        }
        return pending.stream().distinct().toList();
    }

    /** Keeps the run from sending anything more. False if it has already paid. */
    private boolean stop(String runId, List<String> pending) {
        Optional<Run> run = runLog.find(runId);
        run.ifPresent(waiting -> pauses.cancel(IMPORT, waiting));
        Payment payment = run.map(Run::paymentId).map(payments::get).orElse(null);
        if (payment != null && payment.status() == PaymentStatus.PENDING) {
            // Only the provider's word can end it. A flagged payment is still looked up, but never sent again.
            transitions.checked(payment, clock.instant(), true);
            pending.add(payment.id());
        }
        return payment == null || payment.status() != PaymentStatus.SUCCEEDED;
    }
}
