package dev.paymentagent.circuit;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Reports the state of this service's circuits, or of another system's. */
@RestController
@Tag(name = "operations")
class CircuitController {

    private final CircuitReportService reports;

    CircuitController(CircuitReportService reports) {
        this.reports = reports;
    }

    @GetMapping("/circuits")
    @Operation(summary = "The state of every circuit")
    StateReport getCircuits() {
        return reports.report();
    }

    @PostMapping("/circuits/verify")
    @Operation(summary = "The same report, for breaker metrics from another system")
    StateReport verifyCircuits(@RequestBody List<@Valid BreakerMetrics> metrics) {
        return reports.verify(metrics);
    }
}
