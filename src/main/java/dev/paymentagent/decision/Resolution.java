package dev.paymentagent.decision;

import dev.paymentagent.rules.BrakeTrip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link Resolver} makes of a request, before the limits and the other rules are checked. */
sealed interface Resolution {

    /** @param shown the order as a preview offers it for confirmation */
    record Pay(Intent intent, Question shown) implements Resolution {}

    /** The order is clear, but a person must decide whether the money is owed. */
    record Hold(Intent intent, Question shown, List<BrakeTrip> doubts) implements Resolution {}

    record Ask(String message, Question question, @Nullable BrakeTrip trip) implements Resolution {}

    /** The order is clear, but it refunds more than is left. */
    record Deny(BrakeTrip trip) implements Resolution {}
}
