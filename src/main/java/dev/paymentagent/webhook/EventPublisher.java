package dev.paymentagent.webhook;

import java.util.Map;

/** Tells the outside world what happened. Call it inside the transaction that makes it so. */
public interface EventPublisher {

    /** @param data ids, codes and amounts; never an instruction or a secret */
    void announce(Topic topic, Map<String, ?> data);

    enum Topic {
        PAYMENT_SETTLED,
        PAYMENT_APPROVAL_NEEDED,
        PAYMENT_FLAGGED,
        CIRCUIT_OPENED,
        CIRCUIT_CLOSED,
        VERIFIER_HALTED
    }
}
