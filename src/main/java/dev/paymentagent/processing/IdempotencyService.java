package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRepository;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Answers a request whose idempotency key is known. It reads only the ledger, so it works while a circuit is open. */
@Service
public class IdempotencyService {

    /** Time for the commit that follows the decision. */
    private static final Duration CLAIM_MARGIN = Duration.ofSeconds(15);

    private static final ErrorDetail IN_PROGRESS = ErrorDetail.of(
                    ErrorCode.IN_PROGRESS,
                    "A request with this Idempotency-Key is in progress. Send it again shortly, with the same key.")
            .retryAfter(Duration.ofSeconds(1));

    /** The claims of runs that failed, by run id. They wait here until the database can release them. */
    private final Map<String, IdempotencyKey> abandoned = new ConcurrentHashMap<>();

    private final IdempotencyKeyRepository keys;
    private final PaymentRepository payments;
    private final RunRepository runs;
    private final PaymentMessages messages;
    private final PolicyRegistry policies;
    private final Transactions transactions;
    private final Clock clock;

    IdempotencyService(
            IdempotencyKeyRepository keys,
            PaymentRepository payments,
            RunRepository runs,
            PaymentMessages messages,
            PolicyRegistry policies,
            Transactions transactions,
            Clock clock) {
        this.keys = keys;
        this.payments = payments;
        this.runs = runs;
        this.messages = messages;
        this.policies = policies;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** For a request that is refused unread: "not charged" is certain only if no earlier request used its key. */
    public Charged chargedUnder(String keyHash) {
        return keys.find(keyHash, clock.instant()).isPresent() ? Charged.UNKNOWN : Charged.NO;
    }

    /** What a repeat of the request with this key would be told. It is empty if the key is not in use. */
    public Optional<PaymentResult> currentResult(String keyHash) {
        return keys.find(keyHash, clock.instant()).map(this::replay);
    }

    /** Empty if the key is not in use, or now stands for another request. */
    Optional<Payment> paymentUnder(IdempotencyKey key) {
        return keys.find(key.hash(), clock.instant())
                .filter(use -> use.fingerprint().equals(key.fingerprint()))
                .flatMap(use -> runs.find(use.runId()))
                .map(Run::paymentId)
                .map(payments::get);
    }

    boolean hasAbandonedClaims() {
        return !abandoned.isEmpty();
    }

    /** Deletes the claims of runs that failed or that died with their process. */
    void dropDeadClaims() {
        abandoned.forEach(this::release);
        if (keys.anyClaimEndsBefore(clock.millis())) {
            transactions.run(() -> keys.dropClaimsEndingBefore(clock.millis()));
        }
    }

    private void release(String runId, IdempotencyKey key) {
        transactions.run(() -> keys.releaseClaim(key, runId));
        abandoned.remove(runId);
    }

    /** It writes only if this key's own claim was abandoned, so other keys are answered even while the disk is full. */
    Optional<PaymentResult> earlierResult(@Nullable IdempotencyKey key, String runId) {
        abandoned.forEach((failedRun, claimed) -> {
            if (key != null && claimed.hash().equals(key.hash())) {
                release(failedRun, claimed);
            }
        });
        return resultOfOtherRun(key, runId);
    }

    /** Empty unless a run other than {@code runId} has the key. */
    Optional<PaymentResult> resultOfOtherRun(@Nullable IdempotencyKey key, String runId) {
        if (key == null) {
            return Optional.empty();
        }
        return keys.find(key.hash(), clock.instant())
                .filter(use -> !use.runId().equals(runId))
                .map(use -> use.fingerprint().equals(key.fingerprint()) ? replay(use) : reused(use));
    }

    Claim claimOf(@Nullable IdempotencyKey key, String runId) {
        return new Claim(key, runId);
    }

    /** A run's hold on its key while it decides. It expires by itself if this process dies. */
    final class Claim {
        private final @Nullable IdempotencyKey key;
        private final String runId;
        private boolean held;

        private Claim(@Nullable IdempotencyKey key, String runId) {
            this.key = key;
            this.runId = runId;
        }

        /** Throws a {@link RefusedException} if another run has the key. */
        void take() {
            IdempotencyKey wanted = key;
            if (wanted != null) {
                Instant now = clock.instant();
                held = transactions.write(() -> keys.claim(
                        wanted, runId, now, now.plus(policies.longestRun()).plus(CLAIM_MARGIN)));
                if (!held) {
                    throw new RefusedException(ErrorCode.IN_PROGRESS, IN_PROGRESS.detail());
                }
            }
        }

        boolean isHeld() {
            return held;
        }

        void abandon() {
            if (held) {
                abandoned.put(runId, requireNonNull(key));
            }
        }
    }

    static PaymentResult inProgress() {
        return new PaymentResult.RequestProblem(IN_PROGRESS, Charged.UNKNOWN, false);
    }

    private PaymentResult replay(IdempotencyKeyRepository.Use use) {
        if (use.deciding()) {
            return inProgress();
        }
        Run run = runs.find(use.runId()).orElseThrow();
        if (run.paymentId() != null) {
            Payment payment = payments.get(run.paymentId());
            return payment.beingAttempted(clock.instant())
                    ? new PaymentResult.PaymentProblem(IN_PROGRESS, payment)
                    : messages.current(payment, run.decision(), true);
        }
        if (run.paused()) {
            return PaymentMessages.withoutPayment(run, true);
        }
        if (run.outcome() == RunOutcome.NOT_PAID && run.decision() != null) {
            return PaymentMessages.withoutPayment(run, true);
        }
        String detail = "The paused run ended (" + EnumNames.of(run.outcome()) + "). No money moved.";
        return new PaymentResult.RunProblem(ErrorDetail.of(ErrorCode.NOT_PAID, detail), run.id(), true, null, true);
    }

    private PaymentResult reused(IdempotencyKeyRepository.Use use) {
        if (use.deciding()) {
            return new PaymentResult.RequestProblem(reusedFor("which is in progress"), Charged.UNKNOWN, false);
        }
        // A paused run may have been resumed since the key was read, so the run says whether there is a payment.
        Run run = runs.find(use.runId()).orElseThrow();
        return run.paymentId() == null
                ? new PaymentResult.RunProblem(reusedFor("run " + run.id()), run)
                : new PaymentResult.PaymentProblem(
                        reusedFor("payment " + run.paymentId()), payments.get(run.paymentId()));
    }

    private static ErrorDetail reusedFor(String earlier) {
        return ErrorDetail.of(
                ErrorCode.IDEMPOTENCY_KEY_REUSED,
                "This Idempotency-Key was used for a different request, " + earlier + ".");
    }
}
