package dev.paymentagent.replay;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.decision.ModelCall;
import dev.paymentagent.decision.ModelReply;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes one decision's calls to the live model, and notes how long they took and whether the model answered. */
final class LiveModelCalls {
    private final LiveModel model;
    private final Clock clock;
    private Duration elapsed = Duration.ZERO;
    private @Nullable String outage;

    LiveModelCalls(LiveModel model, Clock clock) {
        this.model = model;
        this.clock = clock;
    }

    /** A replay never reads or changes a live circuit. It treats the live model's circuit as closed. */
    static CircuitSnapshot closed(String circuit) {
        return new CircuitSnapshot(
                circuit, CircuitState.CLOSED, true, false, 0, 1, Duration.ZERO, Duration.ZERO, null, Instant.EPOCH);
    }

    boolean serves(String circuit) {
        return model.models().stream().anyMatch(one -> one.circuit().equals(circuit));
    }

    ModelReply ask(ModelCall call) {
        long startedAt = clock.millis();
        ModelReply reply = model.client().apply(call);
        elapsed = elapsed.plusMillis(Math.max(0, clock.millis() - startedAt));
        ModelReply.Failure failure = reply.failure();
        outage = failure == null || reply.healthy() ? null : failure.detail();
        return reply;
    }

    Duration elapsed() {
        return elapsed;
    }

    /** Why the latest call got no answer, if it got none. */
    Optional<String> outage() {
        return Optional.ofNullable(outage);
    }
}
