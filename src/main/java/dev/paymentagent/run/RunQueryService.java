package dev.paymentagent.run;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CustomerToken;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.RefusedException;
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
    private final SharedRuns shared;

    RunQueryService(RunRepository runs, TripRepository trips, SharedRuns shared) {
        this.runs = runs;
        this.trips = trips;
        this.shared = shared;
    }

    public Run get(Caller caller, String id) {
        return Optional.of(id)
                .filter(given -> Ids.isId("run", given))
                .flatMap(given -> runs.find(given)
                        .flatMap(run -> run.requests() == null ? Optional.of(run) : withLatestCount(given)))
                .filter(run -> caller.mayRead(run.origin().caller()) && isOpenTo(caller.token(), run))
                .orElseThrow(() -> RefusedException.notFound("run"));
    }

    public List<Run> list(RunRepository.Filter filter, int limit) {
        shared.runOnce();
        return runs.list(filter, limit);
    }

    public List<TripRepository.Pattern> patterns(Caller caller, @Nullable Instant from, @Nullable Instant to) {
        shared.runOnce();
        return trips.patterns(caller.confinedTo(), from, to);
    }

    /** A token reaches only its own runs. A run's first event is its task, which holds the request. */
    private boolean isOpenTo(@Nullable CustomerToken token, Run run) {
        return token == null
                || runs.events(run.id()).stream()
                        .limit(1)
                        .anyMatch(task -> token.id()
                                .equals(task.at("/data/request/details/scope/token_id")
                                        .asString("")));
    }

    private Optional<Run> withLatestCount(String id) {
        shared.runOnce();
        return runs.find(id);
    }
}
