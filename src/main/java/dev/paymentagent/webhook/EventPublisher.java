package dev.paymentagent.webhook;

import java.util.Map;

/** Publishes events to the webhook receiver. Call it in the transaction that makes the change. */
public interface EventPublisher {

    /** @param data ids, codes and amounts; never an instruction or a secret */
    void publish(Topic topic, Map<String, ?> data);

    enum Topic {
        PAYMENT_SETTLED,
        PAYMENT_APPROVAL_NEEDED,
        PAYMENT_FLAGGED,
        CIRCUIT_OPENED,
        CIRCUIT_CLOSED,
        VERIFIER_HALTED,
        BUDGET_NEARLY_SPENT,
        BUDGET_SPENT,
        BUDGET_EXCEEDED
    }
}
