package dev.paymentagent.webhook;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes events to the webhook receiver. Call it in the transaction that makes the change. */
public interface EventPublisher {

    /** @param data never an instruction or a secret */
    void publish(Topic topic, Map<String, ? extends @Nullable Object> data);

    enum Topic {
        PAYMENT_SETTLED,
        PAYMENT_APPROVAL_NEEDED,
        PAYMENT_APPROVAL_REMINDER,
        PAYMENT_FLAGGED,
        CIRCUIT_OPENED,
        CIRCUIT_CLOSED,
        VERIFIER_HALTED,
        BUDGET_NEARLY_SPENT,
        BUDGET_SPENT,
        BUDGET_EXCEEDED,
        PAYMENT_DISPUTE_OPENED,
        PAYMENT_DISPUTE_CLOSED,
        BOOKS_DIFFER,
        WORKFLOW_ENDED,
        PAYEE_CHANGED,
        PAYMENT_RETURNED,
        BATCH_APPROVAL_NEEDED,
        BATCH_APPROVAL_REMINDER
    }
}
