package dev.paymentagent.decision;

import dev.paymentagent.run.Trip;
import java.util.Optional;

/** A pure check on a run. Only the loop acts on a trip. */
interface Brake {

    Optional<Trip> check(RunState state);
}
