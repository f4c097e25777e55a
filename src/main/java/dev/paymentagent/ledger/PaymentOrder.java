package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.PaymentTerms;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A payment that the ledger is asked to store. The ledger does not know who or what decided on it.
 *
 * @param waitUpTo how long it may wait out an outage, if its caller said
 * @param doubt why it must wait for a person, if deciding it found a reason
 * @param heldEarlier a reason from before it was decided, as from its preview. It holds the payment even if it has passed
 * @param inWords whether it was read from an instruction or an answer
 * @param scope the customer to whom its request is confined, if it is
 */
public record PaymentOrder(
        PaymentTerms terms,
        Dispatch dispatch,
        @Nullable Instant payAt,
        @Nullable Duration waitUpTo,
        @Nullable String doubt,
        @Nullable String heldEarlier,
        boolean inWords,
        Purpose purpose,
        @Nullable CustomerScope scope) {

    /** When a payment is sent, unless it is held. */
    public enum Dispatch {
        NOW,
        AT_PAY_TIME,
        WHEN_PROVIDER_IS_BACK,
        /** The provider is down and the payment cannot wait for it, so it is refused unless it is held. */
        ONLY_IF_HELD
    }

    public enum Purpose {
        PAYMENT,
        PREVIEW,
        WORKFLOW_STEP,
        ROLLBACK
    }

    /** Null unless it has a time, or may wait. */
    @Nullable
    Schedule scheduleFrom(Instant now, Duration usualWait) {
        return payAt == null && waitUpTo == null
                ? null
                : Schedule.starting(now, payAt, requireNonNullElse(waitUpTo, usualWait));
    }
}
