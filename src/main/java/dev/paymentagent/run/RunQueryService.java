package dev.paymentagent.run;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads runs for a caller. A run that the caller may not see is a 404, like one that does not exist. */
@Service
public class RunQueryService {

    private final RunRepository runs;
    private final TripRepository trips;
    private final RefusedRunQueue unwritten;

    RunQueryService(RunRepository runs, TripRepository trips, RefusedRunQueue unwritten) {
        this.runs = runs;
        this.trips = trips;
        this.unwritten = unwritten;
    }

    public Run get(Caller caller, String id) {
        return Optional.of(id)
                .filter(given -> Ids.isId("run", given))
                .flatMap(given -> runs.find(given).or(() -> justRefused(given)))
                .filter(run -> caller.mayRead(run.origin().caller()))
                .orElseThrow(() -> RefusedException.notFound("run"));
    }

    public List<Run> list(RunRepository.Filter filter, int limit) {
        unwritten.runOnce();
        return runs.list(filter, limit);
    }

    public List<TripRepository.Pattern> patterns(Caller caller, @Nullable Instant from, @Nullable Instant to) {
        unwritten.runOnce();
        return trips.patterns(caller.confinedTo(), from, to);
    }

    private Optional<Run> justRefused(String id) {
        unwritten.runOnce();
        return runs.find(id);
    }
}
