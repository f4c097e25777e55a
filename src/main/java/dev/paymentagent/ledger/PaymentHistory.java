package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Writes what happens to a payment to its run's events and to the outbox. Call it inside the change's transaction. */
@Component
class PaymentHistory {

    private static final Logger log = LoggerFactory.getLogger(PaymentHistory.class);

    private final RunRecorder recorder;
    private final RunRepository runs;
    private final EventPublisher publisher;
    private final Clock clock;

    PaymentHistory(RunRecorder recorder, RunRepository runs, EventPublisher publisher, Clock clock) {
        this.recorder = recorder;
        this.runs = runs;
        this.publisher = publisher;
        this.clock = clock;
    }

    Runnable prepareRun(DecidedRun decided, String paymentId, PaymentStatus status) {
        return recorder.prepareWrite(decided, decided.withPayment(paymentId, status));
    }

    /** Adds what the spending controls found to a run that has just been written. Returns its decision as it now stands. */
    Decision amendRun(DecidedRun written, Payment payment, Outcome outcome, List<BrakeTrip> trips) {
        if (trips.isEmpty()) {
            return written.decision();
        }
        DecidedRun amended = overrule(written, outcome, trips);
        runs.amend(amended.id(), RunOutcome.of(payment.status()), amended.decision());
        append(
                payment,
                amended.events()
                        .subList(written.events().size(), amended.events().size()));
        return amended.decision();
    }

    DecidedRun overrule(DecidedRun decided, Outcome outcome, List<BrakeTrip> trips) {
        return recorder.overrule(decided, outcome, trips);
    }

    List<RunEvent> brakeEvents(List<BrakeTrip> trips) {
        return trips.stream().map(trip -> event("brake", trip)).toList();
    }

    void append(Payment payment, List<RunEvent> events) {
        recorder.append(payment.terms().runId(), payment.terms().caller(), events);
    }

    void statusChanged(Payment before, PaymentStatus status, List<RunEvent> causes) {
        List<RunEvent> events = new ArrayList<>(causes);
        events.add(event("state_change", Map.of("payment_id", before.id(), "from", before.status(), "to", status)));
        append(before, events);
        runs.setOutcome(before.terms().runId(), RunOutcome.of(status));
        if (status.isFinal()) {
            publish(EventPublisher.Topic.PAYMENT_SETTLED, before, status);
        }
    }

    void held(Payment payment) {
        publish(EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED, payment, payment.status());
    }

    void flagged(Payment payment, String why) {
        log.error("Payment {} {}, and is flagged for an operator", payment.id(), why);
        append(payment, List.of(event("flagged", Map.of("why", why))));
        publish(EventPublisher.Topic.PAYMENT_FLAGGED, payment, payment.status());
    }

    /** Gives an imported payment a run. A run that was paused in the backup is already there, and keeps its events. */
    void imported(Payment payment) {
        PaymentTerms terms = payment.terms();
        Run.Origin origin = new Run.Origin(terms.caller(), Entrance.IMPORT, null, terms.key(), null);
        runs.save(new Run(
                terms.runId(),
                origin,
                RunOutcome.PENDING,
                payment.id(),
                null,
                null,
                Budget.NONE,
                0,
                payment.createdAt(),
                null));
        runs.attach(terms.runId(), payment.id());
    }

    RunEvent event(String type, Object data) {
        return RunEvent.outsideRun(type, clock.instant(), data);
    }

    private void publish(EventPublisher.Topic topic, Payment payment, PaymentStatus status) {
        PaymentTerms terms = payment.terms();
        publisher.publish(
                topic,
                Map.of(
                        "payment_id",
                        payment.id(),
                        "run_id",
                        terms.runId(),
                        "caller",
                        terms.caller(),
                        "kind",
                        terms.kind(),
                        "status",
                        status,
                        "charged",
                        status.charged(),
                        "amount",
                        terms.money().amount(),
                        "currency",
                        terms.money().currency()));
    }
}
