package dev.paymentagent.processing;

import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.StateReport;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.run.RefusedRunQueue;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.TripRepository;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads on a caller's behalf. What it may not see is a 404, like what does not exist. */
@Service
public class Reads {

    private final PaymentRepository payments;
    private final RunRepository runs;
    private final TripRepository trips;
    private final RefusedRunQueue refusals;
    private final CircuitRegistry circuits;
    private final PolicyRegistry policies;

    Reads(
            PaymentRepository payments,
            RunRepository runs,
            TripRepository trips,
            RefusedRunQueue refusals,
            CircuitRegistry circuits,
            PolicyRegistry policies) {
        this.payments = payments;
        this.runs = runs;
        this.trips = trips;
        this.refusals = refusals;
        this.circuits = circuits;
        this.policies = policies;
    }

    public Payment payment(Caller caller, String id) {
        return Optional.of(id)
                .filter(given -> Ids.isId("pay", given))
                .flatMap(payments::find)
                .filter(payment -> caller.mayRead(payment.terms().caller()))
                .orElseThrow(() -> RefusedException.notFound("payment"));
    }

    public Run run(Caller caller, String id) {
        return Optional.of(id)
                .filter(given -> Ids.isId("run", given))
                .flatMap(given -> runs.find(given).or(() -> justRefused(given)))
                .filter(run -> caller.mayRead(run.origin().caller()))
                .orElseThrow(() -> RefusedException.notFound("run"));
    }

    public List<Run> runs(RunRepository.Filter filter, int limit) {
        refusals.runOnce();
        return runs.list(filter, limit);
    }

    public List<TripRepository.Pattern> patterns(
            @Nullable String caller, @Nullable Instant from, @Nullable Instant to) {
        refusals.runOnce();
        return trips.patterns(caller, from, to);
    }

    public StateReport circuits(Caller caller) {
        return StateReport.of(circuits.snapshots(), fallbackAvailable(caller));
    }

    /** The payment service has no fallback. A model has the rules reader, and a risk agent has human review. */
    public boolean fallbackAvailable(Caller caller) {
        Policy policy = policies.of(caller.name());
        return !policy.models().isEmpty() || policy.riskAgent() != null;
    }

    private Optional<Run> justRefused(String id) {
        refusals.runOnce();
        return runs.find(id);
    }
}
