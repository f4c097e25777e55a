package dev.paymentagent.workflow;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.processing.PaymentResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a rollback, with one entry for each charge that was paid or may still be. */
record Rollback(Workflow workflow, List<Entry> entries) {

    enum Status {
        REFUNDED,
        /** Other refunds, or a lost dispute, already cover the charge. */
        NOTHING_LEFT,
        /** The charge or one of its refunds has no final status yet. */
        UNSETTLED,
        FAILED
    }

    /** @param refund the result of the rollback's own refund, if it asked for one */
    record Entry(
            Step step,
            Payment charge,
            Status status,
            @Nullable PaymentResult refund) {}

    boolean isFinal() {
        return workflow.ended() && entries.stream().noneMatch(entry -> entry.status() == Status.UNSETTLED);
    }

    boolean isComplete() {
        return entries.stream()
                .allMatch(entry -> entry.status() == Status.REFUNDED || entry.status() == Status.NOTHING_LEFT);
    }
}
