package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import java.util.Map;
import java.util.Optional;

/** Decides from a fresh snapshot whether a downstream call may be made. Nothing here is cached. */
final class Preflight {

    enum Criticality {
        /** Nothing can stand in for it. */
        CRITICAL,
        /** There is a safer path without it. */
        REPLACEABLE
    }

    enum Action {
        PROCEED,
        WAIT,
        FALLBACK
    }

    record Check(String service, Criticality criticality, CircuitSnapshot snapshot, Action action) {}

    private Preflight() {}

    static Check check(RunContext run, String service, Criticality criticality) {
        CircuitSnapshot snapshot = run.ask(new Lookups.Circuit(service));
        Action otherwise = criticality == Criticality.CRITICAL ? Action.WAIT : Action.FALLBACK;
        Check check = new Check(service, criticality, snapshot, snapshot.admitting() ? Action.PROCEED : otherwise);
        run.note("preflight", Map.of("service", service, "criticality", criticality, "action", check.action()));
        return check;
    }

    static boolean mayCall(RunContext run, String service) {
        return check(run, service, Criticality.REPLACEABLE).action() == Action.PROCEED;
    }

    static Optional<Outcome> paymentServiceRefusal(RunContext run) {
        return refusal(run, check(run, CircuitSnapshot.PAYMENT_SERVICE, Criticality.CRITICAL));
    }

    /** The last word before the commit. Deciding may have taken long, so the circuit is read again. */
    static Outcome beforePaying(RunContext run, Outcome proposal) {
        if (proposal.outcome() != Outcome.Kind.PAY) {
            return proposal;
        }
        if (run.outOfTime()) {
            return RunSummary.outOfTime(run);
        }
        Check check = check(run, CircuitSnapshot.PAYMENT_SERVICE, Criticality.CRITICAL);
        return refusal(run, check).orElseGet(() -> ReportVerifier.verify(run, check.snapshot(), proposal));
    }

    private static Optional<Outcome> refusal(RunContext run, Check check) {
        if (check.action() == Action.PROCEED) {
            return Optional.empty();
        }
        run.fallBack(Fallbacks.failClosed());
        return Optional.of(Outcome.circuitOpen(check.snapshot().retryAfter()));
    }
}
