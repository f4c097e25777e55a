package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.worker.Due;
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
import org.springframework.beans.factory.InitializingBean;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;

/** Holds every circuit. The set is fixed by configuration, so no request can add to it. */
public final class CircuitRegistry implements InitializingBean {

    private static final Logger log = LoggerFactory.getLogger(CircuitRegistry.class);

    private final Map<String, Circuit> byName;
    private final CircuitRepository repository;
    private final AtomicBoolean shared = new AtomicBoolean(true);
    private volatile long lastSum;

    private CircuitRegistry(Map<String, Circuit> byName, CircuitRepository repository) {
        this.byName = byName;
        this.repository = repository;
    }

    /** Replaces the breakers that Resilience4j built from the settings with ones that can be shared. */
    static CircuitRegistry create(
            List<String> names,
            CircuitBreakerFactory<?, ?> factory,
            CircuitBreakerRegistry breakers,
            CircuitRepository repository,
            MeterRegistry meters,
            Clock clock) {
        Map<String, Circuit> byName = new LinkedHashMap<>();
        BreakerSettings.take(breakers, names).forEach((name, config) -> {
            var settings = BreakerSettings.effective(config, clock);
            var breaker = breakers.circuitBreaker(name, settings.config());
            var metrics = new CircuitMetrics(meters, name, config.getSlowCallDurationThreshold(), clock.millis());
            byName.put(name, new Circuit(factory, breaker, settings, metrics, repository, clock));
        });
        return new CircuitRegistry(byName, repository);
    }

    /** Loads the stored states before any call is made, because a circuit may have been left open. */
    @Override
    public void afterPropertiesSet() {
        sync();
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

    /** Every change raises the version of its circuit's row. Asking also ends any cooldown or lease that has run out. */
    public Due due() {
        return new Due("select sum(version) from circuits", (stored, now) -> {
            tick();
            return !requireNonNullElse(stored, 0L).equals(lastSum)
                    || !shared.get()
                    || byName.values().stream()
                            .anyMatch(circuit -> circuit.shared().isUnsaved());
        });
    }

    /** Adopts other replicas' changes, and stores any of this replica's that are still unsaved. */
    public void runOnce() {
        tick();
        try {
            sync();
            if (!shared.getAndSet(true)) {
                log.info("Circuits are shared again");
            }
        } catch (RuntimeException failure) {
            if (shared.getAndSet(false)) {
                log.warn(
                        "Circuits are not shared, and send no trial, until the database is back: {}",
                        failure.getClass().getSimpleName());
            }
        }
    }

    void tick() {
        byName.values().forEach(Circuit::tick);
    }

    private void sync() {
        Map<String, Long> versions = repository.versions();
        RuntimeException failure = null;
        for (Map.Entry<String, Circuit> circuit : byName.entrySet()) {
            try {
                SharedCircuit row = circuit.getValue().shared();
                if (row.isUnsaved() || row.version() != versions.getOrDefault(circuit.getKey(), 0L)) {
                    row.sync();
                }
            } catch (RuntimeException unsaved) {
                // A full disk still serves reads, so the other circuits can still adopt their rows.
                failure = unsaved;
            }
        }
        if (failure != null) {
            throw failure;
        }
        lastSum = versions.values().stream().mapToLong(Long::longValue).sum();
    }
}
