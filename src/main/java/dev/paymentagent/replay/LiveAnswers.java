package dev.paymentagent.replay;

import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.ModelReply;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.circuit.state.CircuitState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass's calls to the live model: how long they took, and whether the model was there. */
final class LiveAnswers {
    private final LiveModel model;
    private final Clock clock;
    private Duration elapsed = Duration.ZERO;
    private @Nullable String outage;

    LiveAnswers(LiveModel model, Clock clock) {
        this.model = model;
        this.clock = clock;
    }

    /** A replay neither reads nor moves a live circuit, so what it may call always counts as closed. */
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
        // Refusing to read a text is an answer.
        outage = failure == null || failure.cause() == ModelReply.Cause.FILTERED ? null : failure.detail();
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
