package dev.paymentagent.circuit;

import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.policy.PolicyRegistry;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Service;

/** Reports on circuits for a caller, whose policy says whether there is a fallback. */
@Service
public class CircuitReportService {

    private final CircuitRegistry circuits;
    private final PolicyRegistry policies;
    private final Clock clock;

    CircuitReportService(CircuitRegistry circuits, PolicyRegistry policies, Clock clock) {
        this.circuits = circuits;
        this.policies = policies;
        this.clock = clock;
    }

    public StateReport report(Caller caller) {
        return StateReport.of(circuits.snapshots(), fallbackAvailable(caller));
    }

    StateReport verify(Caller caller, List<BreakerMetrics> metrics) {
        return StateReport.verify(metrics, clock.instant(), fallbackAvailable(caller));
    }

    /** The payment service has no fallback. A model has the rules reader, and a risk agent has human review. */
    private boolean fallbackAvailable(Caller caller) {
        Policy policy = policies.of(caller);
        return !policy.models().isEmpty() || policy.riskAgent() != null;
    }
}
