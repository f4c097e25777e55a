package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** A circuit's permission to make one call, and the result of that call. Only the calling thread may use it. */
public final class Permit<T> {

    private static final Pattern CAUSE_CODE = Pattern.compile("[a-z][a-z0-9_]{0,39}");

    /** Runs the call, and then throws unless the circuit breaker should count it as a success. */
    interface Runner {
        void run(Permit<?> permit, Runnable call);
    }

    private final Duration timeout;
    private final Runner runner;
    private @Nullable T result;
    private @Nullable Throwable thrown;
    private @Nullable String fault;
    private boolean failedDuringPause;

    Permit(Duration timeout, Runner runner) {
        this.timeout = timeout;
        this.runner = runner;
    }

    /**
     * Makes the call. If it shows that the dependency is unhealthy, this throws, so the circuit breaker counts a failure.
     *
     * @param work is given its timeout, and must keep to it
     * @param faultIn names the cause if a result is unhealthy, as one of a few lower-case codes such as "timeout"
     */
    public Optional<T> call(Function<Duration, T> work, Function<T, Optional<String>> faultIn) {
        runner.run(this, () -> perform(work, faultIn));
        return result();
    }

    /** The call's result, healthy or not. It is empty if the call was not made. */
    public Optional<T> result() {
        return Optional.ofNullable(result);
    }

    /** Whether this process was paused during the call, and so may have caused the failure itself. */
    boolean failedDuringPause() {
        return failedDuringPause;
    }

    boolean used() {
        return result != null || thrown != null;
    }

    Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    void rethrowFailure() {
        if (thrown != null) {
            ReflectionUtils.rethrowRuntimeException(thrown);
        }
    }

    private void perform(Function<Duration, T> work, Function<T, Optional<String>> faultIn) {
        long started = PauseDetector.now();
        try {
            T answer = requireNonNull(work.apply(timeout));
            // The cause is shown in metric labels and the actuator, so it must not be the dependency's own text.
            fault = faultIn.apply(answer)
                    .map(cause -> CAUSE_CODE.matcher(cause).matches() ? cause : "other")
                    .orElse(null);
            result = answer;
        } catch (Throwable failure) {
            // Errors are caught too. Resilience4j would not count one, and would never get its own permit back.
            thrown = failure;
            fault = "exception";
        }
        failedDuringPause = fault != null && PauseDetector.pausedSince(started);
    }
}
