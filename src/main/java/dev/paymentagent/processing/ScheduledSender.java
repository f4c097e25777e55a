package dev.paymentagent.processing;

import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.ScheduleLedger;
import dev.paymentagent.ledger.ScheduleSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.stereotype.Service;

/**
 * Sends scheduled payments when they are due. Callers take turns, and after an outage the first payment is the circuit's
 * one trial. Replicas need no agreement, because only one of them can make a payment pending.
 */
@Service
public class ScheduledSender {

    /** A pass starts no payment after this long, so a shutdown waits for one attempt at most. */
    private static final Duration LONGEST_PASS = Duration.ofSeconds(1);

    private static final Duration NOTE_QUEUE_EVERY = Duration.ofSeconds(5);

    private final PaymentRepository payments;
    private final ScheduleLedger schedule;
    private final PaymentProcessor processor;
    private final PaymentTool paymentTool;
    private final ReleasePace pace;
    private final Clock clock;

    private final ReentrantLock choosing = new ReentrantLock();
    private final AtomicInteger sending = new AtomicInteger();
    private final RestoreHold hold;
    private String lastCaller = "";
    private Instant queueNotedAt = Instant.EPOCH;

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

    public void runOnce() {
        Instant end = clock.instant().plus(LONGEST_PASS);
        Optional<Payment> next = releaseNext();
        while (next.isPresent()) {
            send(next.get());
            next = clock.instant().isBefore(end) ? releaseNext() : Optional.empty();
        }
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

    private Optional<Payment> releaseNext() {
        if (!choosing.tryLock()) {
            return Optional.empty();
        }
        try {
            Instant now = clock.instant();
            Payment due =
                    mayStart(now) ? payments.nextScheduled(now, lastCaller).orElse(null) : null;
            if (due == null || hold.stopsPayments()) {
                return Optional.empty();
            }
            if (paymentTool.circuit().state() == CircuitState.CLOSED
                    && !now.isBefore(queueNotedAt.plus(NOTE_QUEUE_EVERY))) {
                schedule.noteQueue(now);
                queueNotedAt = now;
            }
            lastCaller = due.terms().caller();
            Optional<Payment> pending = schedule.release(due, now);
            if (pending.isPresent()) {
                pace.takeTurn(now);
                sending.incrementAndGet();
            }
            return pending;
        } finally {
            choosing.unlock();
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
