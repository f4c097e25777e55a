package dev.paymentagent.reconciliation;

import dev.paymentagent.ledger.CheckLedger;
import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.Ledger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ReferenceRepository;
import dev.paymentagent.ledger.UnpaidCause;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.processing.PausedRunService;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Stops the runs in a restored backup that still hold the key or the reference of a payment being imported. They ended
 * unpaid after the backup was taken. Left alone, they would report a paid key as unpaid, or pay the same debt again.
 */
@Component
class ImportConflicts {

    static final String IMPORT = "the import";

    private final IdempotencyKeyRepository keys;
    private final ReferenceRepository references;
    private final RunRepository runs;
    private final PaymentRepository payments;
    private final CheckLedger schedule;
    private final PausedRunService pausedRuns;
    private final Clock clock;
    private final Ledger ledger;

    ImportConflicts(
            IdempotencyKeyRepository keys,
            ReferenceRepository references,
            RunRepository runs,
            PaymentRepository payments,
            CheckLedger schedule,
            PausedRunService pausedRuns,
            Clock clock,
            Ledger ledger) {
        this.keys = keys;
        this.references = references;
        this.runs = runs;
        this.payments = payments;
        this.schedule = schedule;
        this.pausedRuns = pausedRuns;
        this.clock = clock;
        this.ledger = ledger;
    }

    /** Frees the key and the reference, unless a paid payment has them. Returns the ids of holders that are pending. */
    List<String> clearFor(PaymentTerms terms) {
        List<String> pending = new ArrayList<>();
        IdempotencyKey key = terms.source().key();
        if (key != null) {
            keys.find(key.hash(), clock.instant())
                    .map(IdempotencyKeyRepository.Use::runId)
                    .filter(runId -> !runId.equals(terms.runId()) && stop(runId, pending))
                    .ifPresent(runId -> keys.release(key, runId));
        }
        String reference = terms.labels().referenceHash();
        if (reference != null) {
            references
                    .holder(terms.caller(), reference, terms.runId())
                    .map(ReferenceRepository.Holder::runId)
                    .filter(runId -> stop(runId, pending))
                    .ifPresent(runId -> references.release(terms.caller(), reference, runId));
        }
        return pending.stream().distinct().toList();
    }

    /** Keeps the run from sending anything more. Returns false if it has already paid. */
    private boolean stop(String runId, List<String> pending) {
        Optional<Run> run = runs.find(runId);
        run.filter(Run::paused).ifPresent(paused -> pausedRuns.cancel(IMPORT, paused));
        Payment payment = run.map(Run::paymentId).map(payments::get).orElse(null);
        if (payment != null && payment.waiting()) {
            ledger.settle(payment, UnpaidCause.ALREADY_PAID.settlement(), List.of());
        } else if (payment != null && payment.status() == PaymentStatus.PENDING) {
            // Only the provider's answer can settle it.
            schedule.flag(payment);
            pending.add(payment.id());
        }
        return payment == null || payment.status() != PaymentStatus.SUCCEEDED;
    }
}
