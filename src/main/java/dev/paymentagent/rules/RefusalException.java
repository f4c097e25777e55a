package dev.paymentagent.rules;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.ErrorCode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Refuses a payment in its commit, and so rolls the transaction back. The message is safe to show to the caller. */
public final class RefusalException extends RuntimeException {
    private final ErrorCode code;
    private final @Nullable String earlierPaymentId;
    private final transient List<BrakeTrip> trips;

    public RefusalException(BrakeTrip broken) {
        this(ErrorCode.POLICY_DENIED, broken.reason(), null, List.of(broken));
    }

    public RefusalException(ErrorCode code, String message) {
        this(code, message, null, List.of());
    }

    public RefusalException(ErrorCode code, String message, @Nullable String earlierPaymentId, List<BrakeTrip> trips) {
        super(message, null, false, false);
        this.code = code;
        this.earlierPaymentId = earlierPaymentId;
        this.trips = trips;
    }

    public static void throwIf(Optional<BrakeTrip> broken) {
        if (broken.isPresent()) {
            throw new RefusalException(broken.get());
        }
    }

    public boolean isBecauseOf(Rule rule) {
        return trips.stream().anyMatch(trip -> trip.name().equals(rule.tripName()));
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    public ErrorCode code() {
        return code;
    }

    /** The payment that this one repeats, if the caller may see it. */
    public @Nullable String earlierPaymentId() {
        return earlierPaymentId;
    }

    public List<BrakeTrip> trips() {
        return trips;
    }
}
