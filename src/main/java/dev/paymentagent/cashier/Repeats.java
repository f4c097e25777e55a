package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Key;
import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.run.Code;
import dev.paymentagent.store.Transactions;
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
class Repeats {

    private final Keys keys;
    private final Payments payments;
    private final RunLog runLog;
    private final Replies replies;
    private final Transactions transactions;
    private final Clock clock;
    /** The claims of runs that failed, by run id, until the database has let them go. */
    private final Map<String, Key> abandoned = new ConcurrentHashMap<>();

    Repeats(Keys keys, Payments payments, RunLog runLog, Replies replies, Transactions transactions, Clock clock) {
        this.keys = keys;
        this.payments = payments;
        this.runLog = runLog;
        this.replies = replies;
        this.transactions = transactions;
        this.clock = clock;
    }

    boolean used(String keyHash) {
        return keys.find(keyHash, clock.instant()).isPresent();
    }

    Optional<Reply> current(String keyHash) {
        return keys.find(keyHash, clock.instant()).map(this::repeat);
    }

    boolean claim(Key key, String runId, Duration lease) {
        Instant now = clock.instant();
        return transactions.write(() -> keys.claim(key, runId, now, now.plus(lease)));
    }

    /** Gives up the claim of a run that failed. If the database is what failed, that happens once it is back. */
    void abandon(Key key, String runId) {
        abandoned.put(runId, key);
    }

    void releaseAbandoned() {
        abandoned.forEach((runId, key) -> {
            transactions.run(() -> keys.releaseClaim(key, runId));
            abandoned.remove(runId);
        });
    }

    /** Empty unless another run than {@code runId} has the key. */
    Optional<Reply> replyTo(@Nullable Key key, String runId) {
        if (key == null) {
            return Optional.empty();
        }
        return keys.find(key.hash(), clock.instant())
                .filter(use -> !use.runId().equals(runId))
                .map(use -> use.fingerprint().equals(key.fingerprint()) ? repeat(use) : reused(use));
    }

    /** For a copy that lost the race for its key. The winner may since have let the key go, and then a retry is due. */
    Reply replyToLoser(@Nullable Key key, String runId) {
        return replyTo(key, runId).orElseGet(Repeats::inProgress);
    }

    private Reply repeat(Keys.Use use) {
        if (use.deciding()) {
            return inProgress();
        }
        Run run = runLog.find(use.runId()).orElseThrow();
        if (run.paymentId() == null) {
            return (run.paused() ? replies.ofUnpaid(run) : replies.ofEndedPause(run)).replayed();
        }
        Payment payment = payments.get(run.paymentId());
        if (payment.beingAttempted(clock.instant())) {
            return inProgress().about(payment);
        }
        return replies.asItStands(payment).explainedBy(run.decision()).replayed();
    }

    private Reply reused(Keys.Use use) {
        String detail = "This Idempotency-Key was used for a different request";
        if (use.deciding()) {
            return Reply.problem(Code.IDEMPOTENCY_KEY_REUSED, detail + ", which is in progress.", Charged.UNKNOWN);
        }
        // The run, not the key, says whether there is a payment: a pause may have been resumed between the two reads.
        Run run = runLog.find(use.runId()).orElseThrow();
        if (run.paymentId() == null) {
            return Reply.problem(Code.IDEMPOTENCY_KEY_REUSED, detail + ", run " + run.id() + ".", run);
        }
        Payment payment = payments.get(run.paymentId());
        return Reply.problem(Code.IDEMPOTENCY_KEY_REUSED, detail + ", payment " + payment.id() + ".", payment);
    }

    private static Reply inProgress() {
        return Reply.problem(
                        Code.IN_PROGRESS,
                        "A request with this Idempotency-Key is in progress. Send it again shortly, with the same key.",
                        Charged.UNKNOWN)
                .retryAfter(Duration.ofSeconds(1));
    }
}
