package dev.paymentagent.workflow;

import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.processing.PausedRunService;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import java.time.Clock;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Finds the runs, payments and idempotency keys that belong to steps. A workflow stores nothing about money itself. */
@Component
class StepPayments {

    private final RunRepository runs;
    private final PaymentRepository payments;
    private final IdempotencyKeyRepository keys;
    private final PausedRunService pausedRuns;
    private final Clock clock;

    StepPayments(
            RunRepository runs,
            PaymentRepository payments,
            IdempotencyKeyRepository keys,
            PausedRunService pausedRuns,
            Clock clock) {
        this.runs = runs;
        this.payments = payments;
        this.keys = keys;
        this.pausedRuns = pausedRuns;
        this.clock = clock;
    }

    Optional<Run> runOf(Step step) {
        return Optional.ofNullable(step.runId()).flatMap(runs::find);
    }

    Optional<Payment> paymentOf(Run run) {
        return Optional.ofNullable(run.paymentId()).map(payments::get);
    }

    Payment reload(Payment payment) {
        return payments.get(payment.id());
    }

    /** Withdraws a paused run or its held or scheduled payment. Returns false if the run has neither. */
    boolean withdraw(String by, String runId) {
        return !(pausedRuns.cancel(by, runs.find(runId).orElseThrow()) instanceof PaymentResult.Problem);
    }

    /** The payment under this key, if it has moved money or is moving it. */
    Optional<Payment> sentUnder(String keyHash) {
        return keys.find(keyHash, clock.instant())
                .flatMap(use -> runs.find(use.runId()))
                .flatMap(this::paymentOf)
                .filter(Payment::reservesAmount);
    }

    boolean isKeyInUse(String keyHash) {
        return keys.find(keyHash, clock.instant()).isPresent();
    }

    /** Only for a run that has ended with no money moved. */
    void releaseKey(Run unpaid) {
        Optional.ofNullable(unpaid.origin().key()).ifPresent(key -> keys.release(key, unpaid.id()));
    }
}
