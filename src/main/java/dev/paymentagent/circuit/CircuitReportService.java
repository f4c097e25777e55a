package dev.paymentagent.circuit;

import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Service;

/** Reports on this service's circuits, or on another system's. */
@Service
public class CircuitReportService {

    private final CircuitRegistry circuits;
    private final Dependencies dependencies;
    private final Clock clock;

    CircuitReportService(CircuitRegistry circuits, Dependencies dependencies, Clock clock) {
        this.circuits = circuits;
        this.dependencies = dependencies;
        this.clock = clock;
    }

    public StateReport report() {
        return StateReport.of(circuits.snapshots(), dependencies.fallbackAvailable());
    }

    StateReport verify(List<BreakerMetrics> metrics) {
        return StateReport.verify(metrics, clock.instant(), dependencies.fallbackAvailable());
    }
}
