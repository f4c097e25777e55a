package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.web.ConsoleLinks;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Writes what happens to a payment to its run's events, the outbox and the audit trail. Call it inside the change's transaction. */
@Component
class PaymentHistory {

    private static final Logger log = LoggerFactory.getLogger(PaymentHistory.class);

    private final RunRecorder recorder;
    private final RunRepository runs;
    private final EventPublisher publisher;
    private final AuditLog audit;
    private final ConsoleLinks links;
    private final Clock clock;

    PaymentHistory(
            RunRecorder recorder,
            RunRepository runs,
            EventPublisher publisher,
            AuditLog audit,
            ConsoleLinks links,
            Clock clock) {
        this.audit = audit;
        this.links = links;
        this.recorder = recorder;
        this.runs = runs;
        this.publisher = publisher;
        this.clock = clock;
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

    /** The event carries what an approver needs in order to decide. A batch sends one notice for all its payments. */
    void askForApproval(EventPublisher.Topic topic, Payment held) {
        PaymentTerms terms = held.terms();
        if (terms.source().batchId() != null) {
            return;
        }
        Payment.Hold hold = requireNonNull(held.reviews().hold());
        Map<String, @Nullable Object> data = summary(held, held.status());
        data.put("payee", terms.payee());
        data.put("payee_name", terms.recipient().payeeName());
        data.put("memo", terms.labels().memo());
        data.put("order", terms.labels().order());
        data.put("reason", hold.reason());
        data.put("expires_at", hold.expiresAt());
        data.put("pay_at", held.schedule() == null ? null : held.schedule().payAt());
        data.put(
                "similar_to", held.similarTo() == null ? null : held.similarTo().id());
        data.put("approvals_needed", hold.approvalsNeeded());
        data.put(
                "approved_by",
                hold.firstApproval() == null ? null : hold.firstApproval().by());
        data.put("console_url", links.toApproval(held.id()));
        publisher.publish(topic, data);
    }

    /** Records a person's decision in the audit trail. */
    void decided(Payment before, AuditEntry.Action action, PaymentStatus status, Payment.Review review) {
        audit.record(
                new Actor(review.by(), review.reason()),
                new AuditLog.Change(
                        AuditEntry.SubjectType.PAYMENT,
                        before.id(),
                        action,
                        audited(before, before.status()),
                        audited(before, status)));
    }

    void adopted(Payment charge, Payment.Review adoption) {
        append(charge, List.of(RunEvent.outsideRun("adopted", adoption.at(), adoption)));
        audit.record(
                new Actor(adoption.by(), adoption.reason()),
                new AuditLog.Change(
                        AuditEntry.SubjectType.PAYMENT,
                        charge.id(),
                        AuditEntry.Action.ADOPTED,
                        null,
                        audited(charge, charge.status())));
    }

    void flagged(Payment payment, FlagReason reason) {
        String why = reason.words();
        log.error("Payment {} {}, and is flagged for an operator", payment.id(), why);
        append(payment, List.of(event("flagged", Map.of("why", why))));
        publish(EventPublisher.Topic.PAYMENT_FLAGGED, payment, payment.status());
    }

    void returned(Payment payment, @Nullable String reason) {
        Map<String, @Nullable Object> data = summary(payment, payment.status());
        data.put("payee", payment.terms().payee());
        data.put("invoice_number", payment.terms().labels().invoiceNumber());
        data.put("reason", reason);
        publisher.publish(EventPublisher.Topic.PAYMENT_RETURNED, data);
    }

    /** Announces a dispute when it opens, when an inquiry becomes a chargeback, and when it ends. */
    void disputeChanged(Payment charge, @Nullable DisputeStatus before, Dispute dispute) {
        append(charge, List.of(event("dispute", dispute)));
        Map<String, @Nullable Object> data = summary(charge, charge.status());
        data.put("dispute", dispute);
        if (DisputeLedger.opens(before, dispute.status())) {
            publisher.publish(EventPublisher.Topic.PAYMENT_DISPUTE_OPENED, data);
        }
        if (!dispute.status().isOpen() && dispute.status() != before) {
            publisher.publish(EventPublisher.Topic.PAYMENT_DISPUTE_CLOSED, data);
        }
    }

    void imported(Payment payment, PaymentStatus status) {
        PaymentTerms terms = payment.terms();
        recorder.recordImport(terms, payment.id(), status, payment.createdAt());
    }

    List<RunEvent> eventsOf(Payment payment, Attempt attempt, CircuitSnapshot circuit) {
        if (!(attempt instanceof Attempt.Made made)) {
            return List.of(event("circuit_refused", circuit));
        }
        RunEvent call = new ProviderCall("attempt", payment.id(), made.answer()).toEvent(clock.instant());
        return made.fault().isPresent() && circuit.state() == CircuitState.OPEN
                ? List.of(call, event("circuit_opened", circuit))
                : List.of(call);
    }

    RunEvent event(String type, Object data) {
        return RunEvent.outsideRun(type, clock.instant(), data);
    }

    private void publish(EventPublisher.Topic topic, Payment payment, PaymentStatus status) {
        publisher.publish(topic, summary(payment, status));
    }

    private static Map<String, @Nullable Object> audited(Payment payment, PaymentStatus status) {
        Map<String, @Nullable Object> state = summary(payment, status);
        state.remove("customer_name");
        state.put("payee", payment.terms().payee());
        state.put("destination", payment.terms().recipient().destination());
        return state;
    }

    private static Map<String, @Nullable Object> summary(Payment payment, PaymentStatus status) {
        PaymentTerms terms = payment.terms();
        Map<String, @Nullable Object> data = new TreeMap<>();
        data.put("payment_id", payment.id());
        data.put("run_id", terms.runId());
        data.put("caller", terms.caller());
        data.put("customer", terms.payer().customer());
        data.put("customer_name", terms.payer().customerName());
        data.put("kind", terms.kind());
        data.put("origin", terms.source().origin());
        data.put("status", status);
        data.put("charged", status.charged());
        data.put("amount", terms.money().amount());
        data.put("currency", terms.money().currency());
        return data;
    }
}
