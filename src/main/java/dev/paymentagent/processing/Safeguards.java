package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Fallback;
import dev.paymentagent.rules.BrakeTrip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The brakes that fired in a run, and the fallback that it took. Each is left out if there was none. */
@JsonInclude(NON_EMPTY)
record Safeguards(List<BrakeTrip> breakers, @Nullable Fallback fallback) {

    public static Safeguards of(@Nullable Decision decision) {
        return decision == null
                ? new Safeguards(List.of(), null)
                : new Safeguards(decision.trips(), decision.fallback());
    }
}
