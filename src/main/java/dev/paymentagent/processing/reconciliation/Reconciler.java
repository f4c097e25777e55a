package dev.paymentagent.processing.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.ledger.Settlements;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.policy.ToolSwitchRepository;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Ends the doubt about pending payments by asking the provider, one at a time, on a back-off that runs out. */
@Service
public class Reconciler {

    private static final Logger log = LoggerFactory.getLogger(Reconciler.class);
    private static final int BATCH = 100;
    private static final Duration LONGEST_DELAY = Duration.ofHours(1);

    /** A provider forgets an idempotency key after 24 hours, and would then take the same refund for a new one. */
    private static final Duration RESEND_WINDOW = Duration.ofHours(23);

    private final PaymentTool paymentTool;
    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Settlements settlements;
    private final RunRecorder recorder;
    private final ToolSwitchRepository switches;
    private final AuthorityCheck authority;
    private final EventPublisher eventPublisher;
    private final PaymentSettings settings;
    private final Clock clock;
    private volatile Instant lastRun = Instant.EPOCH;

    Reconciler(
            PaymentTool paymentTool,
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            Settlements settlements,
            RunRecorder recorder,
            ToolSwitchRepository switches,
            AuthorityCheck authority,
            EventPublisher eventPublisher,
            PaymentSettings settings,
            Clock clock) {
        this.paymentTool = paymentTool;
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.settlements = settlements;
        this.recorder = recorder;
        this.switches = switches;
        this.authority = authority;
        this.eventPublisher = eventPublisher;
        this.settings = settings;
        this.clock = clock;
    }

    public void runOnce() {
        List<Payment> batch = payments.dueForCheck(clock.instant(), BATCH);
        lastRun = clock.instant();
        for (Payment due : batch) {
            if (paymentTool.quiet()) {
                return;
            }
            take(due).ifPresent(this::check);
            lastRun = clock.instant();
        }
    }

    /** When it last read its work from the database or finished a check. */
    public Instant heartbeat() {
        return lastRun;
    }

    /** A webhook is only ever a reason to ask, so neither the order of events nor their number matters. */
    public void prompt(String paymentId) {
        transactions.run(() -> updates.prompt(paymentId, clock.instant()));
    }

    /** Reads the row again after taking it: from then on, the attempt that had it can no longer send. */
    private Optional<Payment> take(Payment due) {
        Instant retryAt = clock.instant().plus(settings.providerTimeout().multipliedBy(3));
        return transactions.write(() -> updates.takeOver(due, retryAt) ? payments.find(due.id()) : Optional.empty());
    }

    private void check(Payment payment) {
        if (payment.status() == PaymentStatus.PENDING && payment.tracking().sentAt() == null) {
            endUnsent(payment);
            return;
        }
        boolean idUnknown = payment.terms().kind() == PaymentKind.CHARGE && payment.providerId() == null;
        if (idUnknown && paymentTool.snapshot().state() != CircuitState.CLOSED) {
            // No money is in doubt, so this waits until a trial has shown that the provider is back.
            transactions.run(() -> updates.takeOver(
                    payment, clock.instant().plus(paymentTool.snapshot().cooldown())));
            return;
        }
        List<RunEvent> calls = new ArrayList<>();
        Optional<ProviderAnswer> found = call(
                "look_up",
                payment,
                idUnknown ? charge -> paymentTool.findPrepared(charge, payment.attemptedAt()) : paymentTool::lookUp,
                calls);
        String declineCode = found.filter(answer -> answer.kind() == Kind.OPEN)
                .map(ProviderAnswer::code)
                .orElse(payment.code());
        Optional<ProviderAnswer> last = found.flatMap(answer -> followUp(payment, answer, calls));
        if (last.isEmpty()) {
            // The circuit opened meanwhile. Waiting for it uses up no try.
            transactions.run(() -> updates.takeOver(payment, clock.instant()));
            return;
        }
        Optional<Settlements.Ending> ending = Settlements.definite(last.get(), declineCode)
                .map(status -> new Settlements.Ending(
                        status,
                        last.get().providerId(),
                        last.get().code() != null ? last.get().code() : declineCode));
        if (payment.status().isFinal()) {
            audit(payment, last.get(), ending.or(() -> neverSent(payment, last.get())), calls);
        } else {
            ending.ifPresentOrElse(known -> settlements.settle(payment, known, calls), () -> tryLater(payment, calls));
        }
    }

    /** No call that can move money was made, but a charge may have been prepared. */
    private void endUnsent(Payment payment) {
        transactions.run(() -> {
            settlements.settle(payment, Settlements.Ending.unpaid(PaymentStatus.FAILED, "not_sent"), List.of());
            if (payment.terms().kind() == PaymentKind.CHARGE) {
                updates.cancelLater(payment.id(), null, clock.instant());
            }
        });
    }

    private Optional<ProviderAnswer> followUp(Payment payment, ProviderAnswer found, List<RunEvent> calls) {
        boolean charge = payment.terms().kind() == PaymentKind.CHARGE;
        if (charge && found.kind() == Kind.OPEN) {
            // Only a cancellation proves "not charged", because it shuts out a confirm that is still in transit.
            String providerId =
                    requireNonNull(payment.providerId() != null ? payment.providerId() : found.providerId());
            return call("cancel", payment, open -> paymentTool.cancel(open.withProviderId(providerId)), calls);
        }
        if (!charge && found.kind() == Kind.MISSING && mayResend(payment)) {
            // A refund cannot be cancelled, so the way to end its doubt is to send it again under the same key.
            return call("resend", payment, paymentTool::resend, calls);
        }
        return Optional.of(found);
    }

    /** A refund that a person called paid, and that the provider has never had. */
    private static Optional<Settlements.Ending> neverSent(Payment payment, ProviderAnswer answer) {
        boolean absent = payment.status() == PaymentStatus.SUCCEEDED
                && payment.providerId() == null
                && answer.kind() == Kind.MISSING;
        return absent
                ? Optional.of(Settlements.Ending.unpaid(PaymentStatus.FAILED, "not_at_provider"))
                : Optional.empty();
    }

    private boolean mayResend(Payment refund) {
        return refund.status() == PaymentStatus.PENDING
                && !refund.tracking().flagged()
                && clock.instant()
                        .isBefore(requireNonNull(refund.tracking().sentAt()).plus(RESEND_WINDOW))
                && authority.objectionTo(refund.terms()).isEmpty()
                && !switches.disabledFor(refund.terms().caller()).contains(Tool.REFUND_PAYMENT);
    }

    private void tryLater(Payment payment, List<RunEvent> calls) {
        int checks = payment.tracking().checks() + 1;
        boolean exhausted = checks >= settings.reconciler().maxChecks();
        boolean flagged = exhausted || payment.tracking().flagged();
        transactions.run(() -> {
            if (updates.checked(payment, exhausted ? null : nextCheck(checks), flagged)) {
                recorder.append(payment.terms().runId(), calls);
                if (flagged && !payment.tracking().flagged()) {
                    flag(payment, "could not be settled by asking the provider");
                }
            }
        });
    }

    /**
     * For a settled payment that a webhook spoke of, or that had a charge left to cancel. If the provider now says
     * otherwise, its word stands and a person is told.
     */
    private void audit(
            Payment payment, ProviderAnswer answer, Optional<Settlements.Ending> ending, List<RunEvent> calls) {
        if (ending.isPresent()
                && ending.get().status().charged() != payment.status().charged()) {
            transactions.run(() -> {
                if (settlements.settle(payment, ending.get(), calls)) {
                    Payment corrected = payments.get(payment.id());
                    updates.checked(corrected, null, true);
                    flag(corrected, "was changed by the provider after it had settled");
                }
            });
        } else if (ending.isPresent()
                || (answer.kind() == Kind.MISSING && payment.status() != PaymentStatus.SUCCEEDED)) {
            transactions.run(() -> {
                updates.checked(payment, null, payment.tracking().flagged());
                if (calls.size() > 1) {
                    // More than a look-up was needed, so the record shows the cancel.
                    recorder.append(payment.terms().runId(), calls);
                }
            });
        } else {
            // Even a healthy answer, such as a rejected look-up, can say nothing about the money.
            tryLater(payment, calls);
        }
    }

    private Instant nextCheck(int checks) {
        Duration delay = settings.reconciler().firstDelay().multipliedBy(1L << Math.min(checks, 24));
        return clock.instant().plus(delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY);
    }

    private void flag(Payment payment, String why) {
        log.error("Payment {} {}, and is flagged for an operator", payment.id(), why);
        recorder.append(
                payment.terms().runId(), List.of(RunEvent.outsideRun("flagged", clock.instant(), Map.of("why", why))));
        eventPublisher.announce(EventPublisher.Topic.PAYMENT_FLAGGED, Settlements.news(payment, payment.status()));
    }

    private Optional<ProviderAnswer> call(
            String name, Payment payment, Function<Movement, Optional<ProviderAnswer>> call, List<RunEvent> calls) {
        Optional<ProviderAnswer> answer = call.apply(payment.movement());
        answer.ifPresent(given -> calls.add(settlements.providerCall(name, payment, given)));
        return answer;
    }
}
