package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** One call through a circuit, and its result. Only the calling thread may use it. */
public final class GuardedCall<T> {

    private static final Pattern CAUSE_CODE = Pattern.compile("[a-z][a-z0-9_]{0,39}");

    /** Tells Resilience4j of a failure by its cause code, so the actuator's events never quote the dependency. */
    static final class Fault extends RuntimeException {
        Fault(String cause) {
            super(cause, null, false, false);
        }
    }

    /** Makes Resilience4j count nothing, and take its permit back. */
    static final class NotCounted extends RuntimeException {
        NotCounted(String why) {
            super(why, null, false, false);
        }
    }

    private final Circuit circuit;
    private final Duration timeout;
    private final Duration trialTimeout;
    private @Nullable T result;
    private @Nullable Throwable thrown;
    private boolean counts;

    GuardedCall(Circuit circuit, Duration timeout, Duration trialTimeout) {
        this.circuit = circuit;
        this.timeout = timeout;
        this.trialTimeout = trialTimeout;
    }

    /**
     * Makes the call. If it shows that the dependency is unhealthy, this throws, so the circuit breaker counts a failure.
     *
     * @param work is given its timeout, and must keep to it
     * @param faultIn names the cause if a result is unhealthy, as one of a few lower-case codes such as "timeout"
     */
    public Optional<T> make(Function<Duration, T> work, Function<T, Optional<String>> faultIn) {
        SharedState under =
                circuit.begin(trialTimeout).orElseThrow(() -> new NotCounted("this replica does not have the trial"));
        long startMillis = circuit.millis();
        long startNanos = PauseDetector.now();
        Optional<String> fault = perform(work, faultIn, under.is(SharedState.Phase.TRIAL) ? trialTimeout : timeout);
        counts = circuit.end(under, startMillis, fault, fault.isPresent() && PauseDetector.pausedSince(startNanos));
        if (!counts) {
            throw new NotCounted("the result is out of date");
        }
        if (fault.isPresent()) {
            throw new Fault(fault.get());
        }
        return result();
    }

    /** The call's result, healthy or not. It is empty if the call was not made. */
    public Optional<T> result() {
        return Optional.ofNullable(result);
    }

    boolean wasMade() {
        return result != null || thrown != null;
    }

    boolean counts() {
        return counts;
    }

    void rethrowFailure() {
        if (thrown != null) {
            ReflectionUtils.rethrowRuntimeException(thrown);
        }
    }

    private Optional<String> perform(
            Function<Duration, T> work, Function<T, Optional<String>> faultIn, Duration timeLeft) {
        try {
            T answer = requireNonNull(work.apply(timeLeft));
            // The cause is shown in metric labels and the actuator, so it must not be the dependency's own text.
            Optional<String> fault =
                    faultIn.apply(answer).map(cause -> CAUSE_CODE.matcher(cause).matches() ? cause : "other");
            result = answer;
            return fault;
        } catch (Throwable failure) {
            // Errors are caught too. Resilience4j would not count one, and would never get its own permit back.
            thrown = failure;
            return Optional.of("exception");
        }
    }
}
