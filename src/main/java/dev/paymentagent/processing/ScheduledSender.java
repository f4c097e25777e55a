package dev.paymentagent.processing;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.ScheduleLedger;
import dev.paymentagent.ledger.ScheduleSettings;
import dev.paymentagent.worker.Due;
import dev.paymentagent.worker.WorkQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Service;

/**
 * Sends scheduled payments when they are due. Callers take turns, and after an outage the first payment is the circuit's
 * one trial. Replicas need no agreement, because only one of them can make a payment pending.
 */
@Service
public class ScheduledSender implements WorkQueue {

    public static final Due DUE = Due.atFirstOf("select min(due_at) from payments where due_at is not null");

    private static final Duration NOTE_QUEUE_EVERY = Duration.ofSeconds(5);

    private final PaymentRepository payments;
    private final ScheduleLedger schedule;
    private final PaymentProcessor processor;
    private final PaymentTool paymentTool;
    private final ReleasePace pace;
    private final Clock clock;

    private final AtomicInteger sending = new AtomicInteger();
    private final RestoreHold hold;
    private volatile String lastCaller = "";
    private volatile Instant queueNotedAt = Instant.EPOCH;

    ScheduledSender(
            PaymentRepository payments,
            ScheduleLedger schedule,
            PaymentProcessor processor,
            PaymentTool paymentTool,
            ScheduleSettings settings,
            Clock clock,
            RestoreHold hold) {
        this.payments = payments;
        this.schedule = schedule;
        this.processor = processor;
        this.paymentTool = paymentTool;
        this.pace = new ReleasePace(settings.perSecond());
        this.clock = clock;
        this.hold = hold;
    }

    @Override
    public Optional<Runnable> claimNext() {
        Instant now = clock.instant();
        if (!hold.stopsPayments() && schedule.releaseBankPayment(now)) {
            return Optional.of(DONE);
        }
        Payment due = mayStart(now) ? payments.nextScheduled(now, lastCaller).orElse(null) : null;
        if (due == null || hold.stopsPayments()) {
            return Optional.empty();
        }
        if (paymentTool.circuit().state() == CircuitState.CLOSED
                && !now.isBefore(queueNotedAt.plus(NOTE_QUEUE_EVERY))) {
            schedule.noteQueue(now);
            queueNotedAt = now;
        }
        lastCaller = due.terms().caller();
        Payment pending = schedule.release(due, now).orElse(null);
        if (pending == null) {
            return Optional.of(DONE);
        }
        pace.takeTurn(now);
        sending.incrementAndGet();
        return Optional.of(() -> send(pending));
    }

    private void send(Payment pending) {
        try {
            if (processor.executeReleased(pending)) {
                pace.speedUp();
            } else {
                pace.startOver();
            }
        } finally {
            sending.decrementAndGet();
        }
    }

    private boolean mayStart(Instant now) {
        CircuitSnapshot circuit = paymentTool.circuit();
        if (circuit.state() != CircuitState.CLOSED) {
            pace.startOver();
            return circuit.admitting() && sending.get() == 0 && pace.hasTurn(now);
        }
        return pace.hasTurn(now);
    }
}
