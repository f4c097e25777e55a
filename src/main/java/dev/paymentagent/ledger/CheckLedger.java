package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.Durations;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Keeps the time at which the reconciler next asks the provider about each payment. It never changes a status. */
@Service
public class CheckLedger {

    private static final Duration LONGEST_DELAY = Duration.ofHours(1);

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final PaymentHistory history;
    private final LedgerSettings settings;
    private final Clock clock;

    CheckLedger(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            PaymentHistory history,
            LedgerSettings settings,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.history = history;
        this.settings = settings;
        this.clock = clock;
    }

    /**
     * Takes a payment over for a check, and reads it again. From then on, an earlier attempt can no longer send it. If
     * this process dies during the check, the payment falls due again.
     */
    public Optional<Payment> claim(Payment due) {
        Instant retryAt = clock.instant().plus(settings.providerTimeout().multipliedBy(3));
        return transactions.write(() -> updates.takeOver(due, retryAt) ? payments.find(due.id()) : Optional.empty());
    }

    /** Asks for a check as soon as possible. It does not count towards the maximum number of checks. */
    public void requestCheck(String paymentId) {
        transactions.run(() -> {
            updates.prompt(paymentId, clock.instant());
            transactions.announceWork();
        });
    }

    /** Puts a check off without counting it. */
    public void postpone(Payment payment, Duration delay) {
        transactions.run(() -> updates.takeOver(payment, clock.instant().plus(delay)));
    }

    /** Counts a check that proved nothing, and doubles the delay. After the last check, the payment is flagged. */
    public void retryLater(Payment payment, List<RunEvent> calls) {
        int checks = payment.tracking().checks() + 1;
        // A charge that the provider has paid stays paid, so an outage does not put it in doubt.
        boolean confirmed = payment.terms().kind() == PaymentKind.CHARGE
                && payment.status() == PaymentStatus.SUCCEEDED
                && payment.reviews().resolution() == null;
        boolean exhausted = !confirmed && checks >= settings.reconciler().maxChecks();
        FlagReason flag = payment.tracking().flag();
        // A payment that the provider was working on will end some day, so it is never given up.
        Instant next = exhausted && !payment.processing() ? null : nextCheck(checks);
        transactions.run(() -> {
            if (updates.checked(payment, next, flag == null && exhausted ? FlagReason.NO_ANSWER : flag)) {
                history.append(payment, calls);
                if (exhausted && flag == null) {
                    history.flagged(payment, FlagReason.NO_ANSWER);
                }
            }
        });
    }

    /**
     * The provider is working on the payment, which is normal. No check is counted, and the delay grows with the payment's
     * age. It is flagged only if it has taken too long.
     */
    public void awaitProvider(Payment pending, ProviderAnswer answer, List<RunEvent> calls) {
        Instant now = clock.instant();
        Duration age = Duration.between(requireNonNull(pending.tracking().sentAt()), now);
        FlagReason before = pending.tracking().flag();
        boolean tooSlow = age.compareTo(settings.reconciler().maxProcessing()) > 0;

        FlagReason flag = before == FlagReason.CONFLICT ? before : tooSlow ? FlagReason.TOO_SLOW : null;
        Instant next = now.plus(Durations.clamp(age, settings.reconciler().firstDelay(), LONGEST_DELAY));
        transactions.run(() -> {
            if (updates.stillProcessing(pending, answer, next, flag)) {
                if (!pending.processing() || pending.tracking().checks() > 0) {
                    history.append(pending, calls);
                }
                if (flag == FlagReason.TOO_SLOW && before != flag) {
                    history.flagged(pending, flag);
                }
            }
        });
    }

    /** Begins a new attempt for a charge that the provider held, and has now prepared. Empty if the payment has changed. */
    public Optional<Payment> resume(Payment heldByProvider, String providerId, List<RunEvent> calls) {
        return transactions.write(() -> {
            if (!updates.resume(
                    heldByProvider, providerId, settings.leaseFor(heldByProvider.terms(), clock.instant()))) {
                return Optional.empty();
            }
            history.append(heldByProvider, calls);
            return payments.find(heldByProvider.id());
        });
    }

    /** Ends the checks of a settled payment that the provider agrees with, and any flag for its silence. The calls are kept if one was a cancel. */
    public void finish(Payment settled, List<RunEvent> calls) {
        transactions.run(() -> {
            FlagReason flag = settled.tracking().flag();
            updates.checked(settled, null, flag == FlagReason.NO_ANSWER ? null : flag);
            if (calls.size() > 1) {
                history.append(settled, calls);
            }
        });
    }

    /** Flags a pending payment. It is still looked up, but never sent again. */
    public void flag(Payment pending) {
        transactions.run(() -> updates.checked(pending, clock.instant(), FlagReason.CONFLICT));
    }

    /**
     * For a restored database. A payment that was under way at the backup may have been refused or cancelled since, and its caller told
     * so. The provider need not have a record of that. Once flagged, the payment is still looked up, but never sent again.
     */
    public void flagInterrupted() {
        transactions.inBatches(() -> payments.mayBeTriedAgain(100), pending -> {
            // Taking it over keeps a check that is under way from clearing the flag.
            boolean flagged = updates.checked(pending, clock.instant(), FlagReason.NO_ANSWER)
                    && updates.takeOver(pending, clock.instant());
            if (flagged) {
                history.flagged(pending, FlagReason.NO_ANSWER);
            }
            return flagged;
        });
    }

    void abandonAttempts() {
        updates.abandonAttempts(clock.instant().plus(settings.reconciler().firstDelay()));
    }

    private Instant nextCheck(int checks) {
        Duration delay = settings.reconciler().firstDelay().multipliedBy(1L << Math.min(checks, 24));
        return clock.instant().plus(delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY);
    }
}
