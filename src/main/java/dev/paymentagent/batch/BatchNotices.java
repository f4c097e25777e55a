package dev.paymentagent.batch;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.web.ConsoleLinks;
import dev.paymentagent.webhook.EventPublisher;
import dev.paymentagent.worker.Due;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Tells approvers of a batch: once when it is submitted, and once when half of its time has passed. It also deletes old batches. */
@Service
public class BatchNotices {
    public static final Due DUE = Due.atFirstOf(
            "select min(remind_at) from batches where remind_at is not null", "select min(delete_at) from batches");

    private final BatchRepository batches;
    private final PaymentRepository payments;
    private final EventPublisher publisher;
    private final ConsoleLinks links;
    private final Transactions transactions;
    private final Clock clock;

    BatchNotices(
            BatchRepository batches,
            PaymentRepository payments,
            EventPublisher publisher,
            ConsoleLinks links,
            Transactions transactions,
            Clock clock) {
        this.batches = batches;
        this.payments = payments;
        this.publisher = publisher;
        this.links = links;
        this.transactions = transactions;
        this.clock = clock;
    }

    public void runOnce() {
        for (Batch batch : batches.toRemindOf(clock.instant())) {
            transactions.run(() -> {
                if (batches.markReminded(batch.id())) {
                    ask(EventPublisher.Topic.BATCH_APPROVAL_REMINDER, batch);
                }
            });
        }
        transactions.run(() -> batches.deleteExpired(clock.instant()));
    }

    /** Call it in a transaction. It does nothing if no payment is held any longer. */
    void ask(EventPublisher.Topic topic, Batch batch) {
        List<Payment> held = payments.ofBatch(batch.id()).stream()
                .filter(payment -> payment.status() == PaymentStatus.AWAITING_APPROVAL)
                .toList();
        if (held.isEmpty()) {
            return;
        }
        List<Payment.Hold> holds = held.stream()
                .map(payment -> requireNonNull(payment.reviews().hold()))
                .toList();
        Map<String, @Nullable Object> data = new TreeMap<>();
        data.put("batch_id", batch.id());
        data.put("caller", batch.caller());
        data.put("reason", batch.warningAbout(payments.possibleCopiesIn(batch.id())));
        data.put("count", held.size());
        data.put(
                "totals",
                BatchResponse.BatchTotal.of(
                        held.stream().map(payment -> payment.terms().money()).toList()));
        data.put(
                "expires_at",
                Collections.min(holds.stream().map(Payment.Hold::expiresAt).toList()));
        data.put(
                "approved_by",
                holds.stream()
                        .flatMap(hold -> Stream.ofNullable(hold.firstApproval()))
                        .map(Payment.Review::by)
                        .findFirst()
                        .orElse(null));
        data.put("console_url", links.toBatch(batch.id()));
        publisher.publish(topic, data);
    }
}
