package dev.paymentagent.rules;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.payment.ErrorCode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules about a payment that repeats an earlier one. An {@code earlierId} is null if the caller may not see that payment. */
public final class CopyRules {

    private CopyRules() {}

    /** @param paymentId null if a paused run has the reference */
    public static String referenceTaken(String runId, @Nullable String paymentId) {
        return "This reference already belongs to "
                + (paymentId != null ? "payment " + paymentId : "paused run " + runId) + ".";
    }

    /**
     * Refuses the same invoice, and holds one that may be the same.
     *
     * @param reason has {@code %s} in place of the words that name the earlier payment
     */
    public static BrakeTrip invoice(boolean certain, @Nullable String earlierId, String reason) {
        if (certain) {
            throw refusal(ErrorCode.DUPLICATE_INVOICE, earlierId, reason);
        }
        return trip("similar_invoice", earlierId, "none", BrakeTrip.Action.ESCALATE, reason);
    }

    /** Holds the first copy in the window, and refuses more while that one waits. */
    public static BrakeTrip payment(boolean copyIsWaiting, @Nullable String earlierId, Duration window) {
        if (copyIsWaiting) {
            throw refusal(
                    ErrorCode.DUPLICATE_PAYMENT,
                    earlierId,
                    "A copy of this payment already awaits approval, as %s. Wait for it, or have it withdrawn.");
        }
        return trip(
                "similar_payment",
                earlierId,
                IsoDurations.format(window),
                BrakeTrip.Action.ESCALATE,
                "It has the same payer, payee and amount as %s.");
    }

    private static RefusalException refusal(ErrorCode code, @Nullable String earlierId, String reason) {
        BrakeTrip trip = trip(EnumNames.of(code), earlierId, "none", BrakeTrip.Action.STOP, reason);
        return new RefusalException(code, trip.reason(), earlierId, List.of(trip));
    }

    private static BrakeTrip trip(
            String trigger, @Nullable String earlierId, String threshold, BrakeTrip.Action action, String reason) {
        String earlier = earlierId == null ? "a payment of another caller or customer" : "payment " + earlierId;
        return Rule.DUPLICATE.trip(
                trigger, requireNonNullElse(earlierId, earlier), threshold, action, reason.formatted(earlier));
    }
}
