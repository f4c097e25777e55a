package dev.paymentagent.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.ledger.CheckLedger;
import dev.paymentagent.ledger.Ledger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ProviderCall;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.Settlement;
import dev.paymentagent.ledger.UnpaidCause;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.processing.OutsideRefunds;
import dev.paymentagent.processing.PaymentProcessor;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.worker.Due;
import dev.paymentagent.worker.WorkQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Asks the provider about each payment whose outcome is not known, until it settles or must be flagged. */
@Service
public class Reconciler implements WorkQueue {

    /** A provider forgets an idempotency key after 24 hours, and would then take the same refund for a new one. */
    private static final Duration RESEND_WINDOW = Duration.ofHours(23);

    private volatile Instant lastRun = Instant.EPOCH;
    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final Ledger ledger;
    private final CheckLedger schedule;
    private final AuthorityCheck authority;
    private final Clock clock;
    private final OutsideRefunds outsideRefunds;
    private final RestoreHold hold;
    private final ProviderTags tags;
    private final PaymentProcessor processor;

    Reconciler(
            PaymentTool paymentTool,
            PaymentRepository payments,
            Ledger ledger,
            CheckLedger schedule,
            AuthorityCheck authority,
            Clock clock,
            OutsideRefunds outsideRefunds,
            RestoreHold hold,
            ProviderTags tags,
            PaymentProcessor processor) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.ledger = ledger;
        this.schedule = schedule;
        this.authority = authority;
        this.clock = clock;
        this.outsideRefunds = outsideRefunds;
        this.hold = hold;
        this.tags = tags;
        this.processor = processor;
    }

    /** The poller's look at its work counts as a heartbeat. */
    public Due due() {
        Due checks = Due.atFirstOf("select min(next_check_at) from payments where next_check_at is not null");
        return new Due(checks.query(), (first, now) -> {
            lastRun = hold.ledgerMayBeBehind() ? lastRun : clock.instant();
            return checks.test().test(first, now);
        });
    }

    @Override
    public Optional<Runnable> claimNext() {
        Optional<Payment> due = paymentTool.isOpen()
                ? Optional.empty()
                : payments.dueForCheck(clock.instant(), 1).stream().findFirst();
        lastRun = clock.instant();
        return due.map(payment -> schedule.claim(payment)
                .<Runnable>map(claimed -> () -> check(claimed))
                .orElse(DONE));
    }

    /** When it last read its work from the database, with room to take more. */
    Instant heartbeat() {
        return lastRun;
    }

    /** A webhook only causes a check, so neither the order of webhooks nor their number matters. */
    public void requestCheck(String paymentId) {
        schedule.requestCheck(paymentId);
    }

    /** Asks the provider at once, unless an attempt is still under way. It does not count towards the maximum number of checks. */
    void checkNow(String paymentId) {
        schedule.requestCheck(paymentId);
        Payment payment = payments.get(paymentId);
        Instant due = payment.tracking().nextCheckAt();
        if (due != null && !due.isAfter(clock.instant())) {
            schedule.claim(payment).ifPresent(this::check);
        }
    }

    private void check(Payment payment) {
        if (payment.status() == PaymentStatus.PENDING && payment.tracking().sentAt() == null) {
            ledger.failUnsent(payment);
            return;
        }
        boolean idUnknown = payment.terms().kind() == PaymentKind.CHARGE && payment.providerId() == null;
        if (idUnknown && paymentTool.circuit().state() != CircuitState.CLOSED) {
            // This charge was never confirmed, so finding it can wait until a trial shows that the provider is back.
            schedule.postpone(payment, paymentTool.circuit().cooldown());
            return;
        }
        List<RunEvent> calls = new ArrayList<>();
        Optional<ProviderAnswer> found = idUnknown
                ? paymentTool.findPrepared(
                        payment.movement(), payment.counting().at())
                : paymentTool.lookUp(payment.movement());
        if (payment.heldByProvider() && found.isPresent() && followProvidersHold(payment, found.get())) {
            return;
        }
        String declineCode = found.filter(answer -> answer.kind() == Kind.OPEN)
                .map(ProviderAnswer::code)
                .orElse(payment.heldByProvider() ? null : payment.result().code());
        ProviderAnswer last = record("look_up", payment, found, calls)
                .flatMap(answer -> followUp(payment, answer, calls))
                .orElse(null);
        if (last == null) {
            // The circuit opened during the check.
            schedule.postpone(payment, Duration.ZERO);
            return;
        }
        Optional<Settlement> settlement = Settlement.provenBy(last, declineCode);
        if (payment.status().isFinal()) {
            verifySettled(payment, last, settlement.or(() -> neverReceived(payment, last)), calls);
        } else if (settlement.isPresent() && wasNeverConfirmed(payment, settlement.get())) {
            ledger.endUnconfirmed(payment, settlement.get(), calls);
        } else if (settlement.isPresent()) {
            ledger.settle(payment, settlement.get(), calls);
        } else if (last.stillWorking()) {
            schedule.awaitProvider(payment, last, calls);
        } else {
            schedule.retryLater(payment, calls);
        }
    }

    /**
     * The provider carries a request out by itself once its own approver agrees, so the request is never sent again. If it was
     * the request to prepare a charge, that charge must then still be confirmed. Returns false if an ordinary check is to follow.
     */
    private boolean followProvidersHold(Payment held, ProviderAnswer found) {
        boolean untried = found.kind() == Kind.OPEN && found.code() == null;
        if (!untried && found.kind() != Kind.MISSING) {
            return false;
        }
        List<RunEvent> calls = List.of(new ProviderCall("look_up", held.id(), found).toEvent(clock.instant()));
        if (!untried || held.providerId() != null || hold.stopsPayments()) {
            schedule.awaitProvider(
                    held, ProviderAnswer.failure(Kind.PROCESSING, ProviderAnswer.APPROVAL_REQUIRED), calls);
            return true;
        }
        boolean allowed = authority.allows(held.terms());
        if (allowed) {
            schedule.resume(held, requireNonNull(found.providerId()), calls).ifPresent(processor::executeReleased);
        }
        return allowed;
    }

    /** A charge that was cancelled with no decline failed because its confirm was lost, so a new one may be tried. */
    private boolean wasNeverConfirmed(Payment payment, Settlement settlement) {
        return payment.terms().kind() == PaymentKind.CHARGE
                && settlement.status() == PaymentStatus.FAILED
                && paymentTool.preparesAgain();
    }

    private Optional<ProviderAnswer> followUp(Payment payment, ProviderAnswer found, List<RunEvent> calls) {
        boolean charge = payment.terms().kind() == PaymentKind.CHARGE;
        if (charge && found.kind() == Kind.OPEN) {
            // Only a cancellation proves "not charged", because a confirm may still be on its way to the provider.
            String providerId =
                    requireNonNull(payment.providerId() != null ? payment.providerId() : found.providerId());
            return record(
                    "cancel", payment, paymentTool.cancel(payment.movement().withProviderId(providerId)), calls);
        }
        if (!charge && found.kind() == Kind.MISSING && mayResend(payment)) {
            // A refund cannot be cancelled, so it is sent again under the same idempotency key.
            return record("resend", payment, paymentTool.resend(tags.toSend(payment)), calls);
        }
        return Optional.of(found);
    }

    private boolean mayResend(Payment refund) {
        return refund.status() == PaymentStatus.PENDING
                && !refund.tracking().processing()
                && clock.instant()
                        .isBefore(requireNonNull(refund.tracking().sentAt()).plus(RESEND_WINDOW))
                && refund.terms().source().origin() == Origin.SERVICE
                && !hold.stopsPayments()
                // This is read afresh, because a restore's hold may have flagged it during the look-up.
                && !payments.get(refund.id()).tracking().flagged()
                && authority.allows(refund.terms())
                && outsideRefunds.leaveRoomFor(refund);
    }

    /** A settled payment is checked after a webhook or a resolution, or when it left a charge to cancel. */
    private void verifySettled(
            Payment payment, ProviderAnswer answer, Optional<Settlement> settlement, List<RunEvent> calls) {
        if (settlement.isPresent()
                && settlement.get().status().charged() != payment.status().charged()) {
            ledger.correct(payment, settlement.get(), calls);
        } else if (settlement.isPresent()
                || (answer.kind() == Kind.MISSING && payment.status() != PaymentStatus.SUCCEEDED)) {
            schedule.finish(payment, calls);
        } else {
            // Even a healthy answer, such as a rejected look-up, may say nothing about the money.
            schedule.retryLater(payment, calls);
        }
    }

    /** For a refund that an operator resolved as paid, and that the provider has no record of. */
    private static Optional<Settlement> neverReceived(Payment payment, ProviderAnswer answer) {
        boolean absent = payment.status() == PaymentStatus.SUCCEEDED
                && payment.providerId() == null
                && answer.kind() == Kind.MISSING;
        return absent ? Optional.of(UnpaidCause.NOT_AT_PROVIDER.settlement()) : Optional.empty();
    }

    private Optional<ProviderAnswer> record(
            String call, Payment payment, Optional<ProviderAnswer> answer, List<RunEvent> calls) {
        answer.ifPresent(given -> calls.add(new ProviderCall(call, payment.id(), given).toEvent(clock.instant())));
        return answer;
    }
}
