package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.BrakeTrip;
import java.util.Optional;

/** A pure check on a run. Only the loop acts on a trip. */
interface Brake {

    Optional<BrakeTrip> check(BrakeInput state);
}
