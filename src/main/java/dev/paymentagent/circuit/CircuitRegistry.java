package dev.paymentagent.circuit;

import dev.paymentagent.circuit.state.CircuitSnapshot;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;

/** Every circuit of the service. The set is fixed by configuration, so no request can add to it. */
public final class CircuitRegistry {

    private static final Logger log = LoggerFactory.getLogger(CircuitRegistry.class);

    private final Map<String, Circuit> byName = new LinkedHashMap<>();
    private final CircuitRepository rows;
    private final AtomicBoolean inStep = new AtomicBoolean(true);

    CircuitRegistry(
            List<String> names,
            CircuitBreakerFactory<?, ?> factory,
            CircuitBreakerRegistry registry,
            CircuitRepository rows,
            MeterRegistry metrics,
            Clock clock) {
        this.rows = rows;
        BreakerSettings.take(registry, names).forEach((name, set) -> {
            var breaker = new Resilience4jBreaker(registry.circuitBreaker(name, BreakerSettings.effective(set, clock)));
            var meters = new CircuitMetrics(metrics, name, set.getSlowCallDurationThreshold(), clock.millis());
            byName.put(name, new Circuit(factory, breaker, meters, rows, clock));
        });
        // No call may pass before we know whether its circuit was left open.
        follow();
    }

    public Circuit named(String name) {
        return find(name).orElseThrow(() -> new IllegalArgumentException("No circuit is named " + name));
    }

    public Optional<Circuit> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public List<CircuitSnapshot> snapshots() {
        return byName.values().stream().map(Circuit::snapshot).toList();
    }

    /** Takes up other replicas' changes and stores any of ours that are still unsaved. Survives a dead database. */
    public void runOnce() {
        tick();
        try {
            follow();
            if (!inStep.getAndSet(true)) {
                log.info("Circuits are shared again");
            }
        } catch (RuntimeException failure) {
            if (inStep.getAndSet(false)) {
                log.warn(
                        "Circuits are not shared, and send no trial, until the database is back: {}",
                        failure.getClass().getSimpleName());
            }
        }
    }

    void tick() {
        byName.values().forEach(Circuit::tick);
    }

    private void follow() {
        Map<String, Long> versions = rows.versions();
        RuntimeException failure = null;
        for (Map.Entry<String, Circuit> circuit : byName.entrySet()) {
            try {
                circuit.getValue().follow(versions.getOrDefault(circuit.getKey(), 0L));
            } catch (RuntimeException unsaved) {
                // A full disk still serves reads, so one circuit that cannot save must not hold up the rest.
                failure = unsaved;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
