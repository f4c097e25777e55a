package dev.paymentagent.processing;

import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Answers a request whose key is known from the ledger alone: no model, no provider, whatever the circuits say. */
@Component
public class IdempotencyService {

    private final IdempotencyKeyRepository keys;
    private final PaymentRepository payments;
    private final RunRepository runs;
    private final PaymentMessages messages;
    private final Transactions transactions;
    private final Clock clock;
    /** The claims of runs that failed, by run id, until the database has let them go. */
    private final Map<String, IdempotencyKey> abandoned = new ConcurrentHashMap<>();

    IdempotencyService(
            IdempotencyKeyRepository keys,
            PaymentRepository payments,
            RunRepository runs,
            PaymentMessages messages,
            Transactions transactions,
            Clock clock) {
        this.keys = keys;
        this.payments = payments;
        this.runs = runs;
        this.messages = messages;
        this.transactions = transactions;
        this.clock = clock;
    }

    boolean used(String keyHash) {
        return keys.find(keyHash, clock.instant()).isPresent();
    }

    Optional<PaymentResult> current(String keyHash) {
        return keys.find(keyHash, clock.instant()).map(this::repeat);
    }

    boolean claim(IdempotencyKey key, String runId, Duration lease) {
        Instant now = clock.instant();
        return transactions.write(() -> keys.claim(key, runId, now, now.plus(lease)));
    }

    /** Gives up the claim of a run that failed. If the database is what failed, that happens once it is back. */
    void abandon(IdempotencyKey key, String runId) {
        abandoned.put(runId, key);
    }

    public void releaseAbandoned() {
        abandoned.forEach((runId, key) -> {
            transactions.run(() -> keys.releaseClaim(key, runId));
            abandoned.remove(runId);
        });
    }

    /** Empty unless another run than {@code runId} has the key. */
    Optional<PaymentResult> replyTo(@Nullable IdempotencyKey key, String runId) {
        if (key == null) {
            return Optional.empty();
        }
        return keys.find(key.hash(), clock.instant())
                .filter(use -> !use.runId().equals(runId))
                .map(use -> use.fingerprint().equals(key.fingerprint()) ? repeat(use) : reused(use));
    }

    /** For a copy that lost the race for its key. The winner may since have let the key go, and then a retry is due. */
    PaymentResult replyToLoser(@Nullable IdempotencyKey key, String runId) {
        return replyTo(key, runId).orElseGet(IdempotencyService::inProgress);
    }

    private PaymentResult repeat(IdempotencyKeyRepository.Use use) {
        if (use.deciding()) {
            return inProgress();
        }
        Run run = runs.find(use.runId()).orElseThrow();
        if (run.paymentId() == null) {
            return (run.paused() ? messages.ofUnpaid(run) : messages.ofEndedPause(run)).replayed();
        }
        Payment payment = payments.get(run.paymentId());
        if (payment.beingAttempted(clock.instant())) {
            return inProgress().about(payment);
        }
        return messages.asItStands(payment).explainedBy(run.decision()).replayed();
    }

    private PaymentResult reused(IdempotencyKeyRepository.Use use) {
        String detail = "This Idempotency-Key was used for a different request";
        if (use.deciding()) {
            return PaymentResult.problem(
                    ErrorCode.IDEMPOTENCY_KEY_REUSED, detail + ", which is in progress.", Charged.UNKNOWN);
        }
        // The run, not the key, says whether there is a payment: a pause may have been resumed between the two reads.
        Run run = runs.find(use.runId()).orElseThrow();
        if (run.paymentId() == null) {
            return PaymentResult.problem(ErrorCode.IDEMPOTENCY_KEY_REUSED, detail + ", run " + run.id() + ".", run);
        }
        Payment payment = payments.get(run.paymentId());
        return PaymentResult.problem(
                ErrorCode.IDEMPOTENCY_KEY_REUSED, detail + ", payment " + payment.id() + ".", payment);
    }

    private static PaymentResult inProgress() {
        return PaymentResult.problem(
                        ErrorCode.IN_PROGRESS,
                        "A request with this Idempotency-Key is in progress. Send it again shortly, with the same key.",
                        Charged.UNKNOWN)
                .retryAfter(Duration.ofSeconds(1));
    }
}
