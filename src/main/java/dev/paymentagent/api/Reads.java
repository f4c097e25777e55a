package dev.paymentagent.api;

import dev.paymentagent.cashier.Policies;
import dev.paymentagent.cashier.RefusalBacklog;
import dev.paymentagent.circuit.Circuits;
import dev.paymentagent.circuit.StateReport;
import dev.paymentagent.ledger.Firings;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.run.Policy;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.settings.Caller;
import dev.paymentagent.store.Ids;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads on a caller's behalf. What it may not see is a 404, like what does not exist. */
@Service
public class Reads {

    private final Payments payments;
    private final RunLog runLog;
    private final Firings firings;
    private final RefusalBacklog refusals;
    private final Circuits circuits;
    private final Policies policies;

    Reads(
            Payments payments,
            RunLog runLog,
            Firings firings,
            RefusalBacklog refusals,
            Circuits circuits,
            Policies policies) {
        this.payments = payments;
        this.runLog = runLog;
        this.firings = firings;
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
                .flatMap(given -> runLog.find(given).or(() -> justRefused(given)))
                .filter(run -> caller.mayRead(run.origin().caller()))
                .orElseThrow(() -> RefusedException.notFound("run"));
    }

    public List<Run> runs(RunLog.Filter filter, int limit) {
        refusals.runOnce();
        return runLog.list(filter, limit);
    }

    public List<Firings.Pattern> patterns(@Nullable String caller, @Nullable Instant from, @Nullable Instant to) {
        refusals.runOnce();
        return firings.patterns(caller, from, to);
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
        return runLog.find(id);
    }
}
