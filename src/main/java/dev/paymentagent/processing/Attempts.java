package dev.paymentagent.processing;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.ledger.Reservations;
import dev.paymentagent.ledger.Settlements;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Sends a committed payment, once, and commits what came of it. No transaction is open while the provider is called. */
@Component
public class Attempts {

    private static final Logger log = LoggerFactory.getLogger(Attempts.class);

    /** Covers the commits around the provider's calls. */
    private static final Duration LEASE_MARGIN = Duration.ofSeconds(5);

    public enum Occasion {
        /** The caller is still waiting for a first answer, so a clean failure frees its key for another try. */
        REQUEST,
        /** A request whose attempt outlasted its lease. */
        LATE,
        RESUME,
        APPROVAL
    }

    private final PaymentTool paymentTool;
    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Settlements settlements;
    private final Reservations reservations;
    private final RunRecorder recorder;
    private final PaymentMessages messages;
    private final PaymentSettings settings;
    private final Clock clock;

    Attempts(
            PaymentTool paymentTool,
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            Settlements settlements,
            Reservations reservations,
            RunRecorder recorder,
            PaymentMessages messages,
            PaymentSettings settings,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.settlements = settlements;
        this.reservations = reservations;
        this.recorder = recorder;
        this.messages = messages;
        this.settings = settings;
        this.clock = clock;
    }

    public PaymentUpdates.Lease lease() {
        Instant until = clock.instant().plus(settings.providerTimeout()).plus(LEASE_MARGIN);
        return new PaymentUpdates.Lease(until, until.plus(settings.reconciler().firstDelay()));
    }

    public PaymentResult make(Payment pending, Occasion occasion) {
        Optional<PaymentTool.Attempt> attempt = send(pending);
        Optional<ProviderAnswer> answer = attempt.map(PaymentTool.Attempt::answer);
        CircuitSnapshot circuit = paymentTool.snapshot();
        try {
            return transactions.write(() -> {
                // Past the lease, a copy of the request may have been told 202, and then its key must stay taken.
                boolean late = occasion == Occasion.REQUEST && !pending.beingAttempted(clock.instant());
                Occasion present = late ? Occasion.LATE : occasion;
                attempt.ifPresentOrElse(
                        made -> recordAttempt(pending, made, circuit, present),
                        () -> recordRefusal(pending, circuit, present));
                Payment after = payments.get(pending.id());
                if (late || after.status().charged() != Charged.NO) {
                    return messages.asItStands(after);
                }
                PaymentResult reply =
                        answer.isEmpty() ? messages.ofRefused(after, circuit.retryAfter()) : messages.ofAttempt(after);
                // After a 202 the key stays with this payment, so once it has failed there is nothing to try again.
                return occasion != Occasion.REQUEST && after.status().isFinal() ? reply.notRetryable() : reply;
            });
        } catch (DataAccessException | TransactionException failure) {
            log.warn("Payment {} may still be pending: its outcome could not be committed", pending.id());
            // A commit that reports failure may have been kept. If that would free the key, a 202 promises too much.
            boolean failed = answer.isEmpty() || statusAfter(answer.get()).equals(Optional.of(PaymentStatus.FAILED));
            return failed && occasion == Occasion.REQUEST
                    ? messages.ofUnrecorded(pending)
                    : messages.asItStands(pending);
        }
    }

    private Optional<PaymentTool.Attempt> send(Payment pending) {
        if (pending.terms().kind() == PaymentKind.CHARGE) {
            return paymentTool.charge(pending.movement(), providerId -> markSent(pending, providerId));
        }
        return markSent(pending, null)
                ? paymentTool.refund(pending.movement())
                : Optional.of(new PaymentTool.Attempt(
                        ProviderAnswer.failure(ProviderAnswer.Kind.UNKNOWN, "not_sent"), false));
    }

    private boolean markSent(Payment pending, @Nullable String providerId) {
        try {
            return transactions.write(() -> updates.markSent(pending, providerId, clock.instant()));
        } catch (DataAccessException | TransactionException failure) {
            // Our database's fault must not count against the provider's circuit.
            return false;
        }
    }

    private void recordAttempt(
            Payment pending, PaymentTool.Attempt attempt, CircuitSnapshot circuit, Occasion occasion) {
        ProviderAnswer answer = attempt.answer();
        List<RunEvent> events = new ArrayList<>(List.of(settlements.providerCall("attempt", pending, answer)));
        if (PaymentTool.faultIn(answer).isPresent() && circuit.state() == CircuitState.OPEN) {
            events.add(recorder.circuitFired(pending.terms(), "circuit_opened", circuit));
        }
        Instant checkAt = clock.instant().plus(settings.reconciler().firstDelay());
        Optional<PaymentStatus> status = statusAfter(answer);
        if (status.isEmpty()) {
            updates.leaveInDoubt(pending, answer, checkAt);
            recorder.append(pending.terms().runId(), events);
        } else {
            settle(pending, new Settlements.Ending(status.get(), answer.providerId(), answer.code()), events, occasion);
        }
        if (answer.error() != null) {
            updates.noteProviderError(pending.id(), answer.error());
        }
        if (attempt.leftOpen()) {
            updates.cancelLater(pending.id(), answer.providerId(), checkAt);
        }
    }

    /** Nothing was sent before this attempt, so a call that did nothing leaves the payment unpaid. */
    private static Optional<PaymentStatus> statusAfter(ProviderAnswer answer) {
        return switch (answer.kind()) {
            case REJECTED -> Optional.of(PaymentStatus.DECLINED);
            case UNAVAILABLE -> Optional.of(PaymentStatus.FAILED);
            default -> Settlements.definite(answer, null);
        };
    }

    private void recordRefusal(Payment pending, CircuitSnapshot circuit, Occasion occasion) {
        List<RunEvent> events = List.of(recorder.circuitFired(pending.terms(), "circuit_refused", circuit));
        if (occasion != Occasion.APPROVAL) {
            settle(pending, Settlements.Ending.unpaid(PaymentStatus.FAILED, "circuit_open"), events, occasion);
        } else if (updates.returnToWaiting(pending)) {
            reservations.releaseAmount(pending);
            recorder.changeState(pending, PaymentStatus.AWAITING_APPROVAL, events);
        }
    }

    private void settle(Payment pending, Settlements.Ending ending, List<RunEvent> events, Occasion occasion) {
        boolean settled = settlements.settle(pending, ending, events);
        if (settled && ending.status() == PaymentStatus.FAILED && occasion == Occasion.REQUEST) {
            reservations.releaseKey(pending.terms().key(), pending.terms().runId());
        }
    }
}
