package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** A circuit's permission to make one call, and what came of that call. It belongs to the calling thread. */
public final class Permit<T> {

    private static final Pattern CAUSE_CODE = Pattern.compile("[a-z][a-z0-9_]{0,39}");

    private final Duration timeout;
    private final BiConsumer<Permit<T>, Runnable> supervisor;
    private @Nullable T result;
    private @Nullable Throwable thrown;
    private @Nullable String fault;
    private boolean failedInAStall;

    /** @param supervisor runs the call, and then throws if the circuit breaker must not count it as a success */
    Permit(Duration timeout, BiConsumer<Permit<T>, Runnable> supervisor) {
        this.timeout = timeout;
        this.supervisor = supervisor;
    }

    /**
     * Makes the call. If it shows the dependency unhealthy, this throws, so that the circuit breaker counts a failure.
     *
     * @param work is given the timeout that applies, and must keep to it
     * @param faultIn names the cause if a result is unhealthy, as one of a few lower-case codes such as "timeout"
     */
    public Optional<T> call(Function<Duration, T> work, Function<T, Optional<String>> faultIn) {
        supervisor.accept(this, () -> perform(work, faultIn));
        return result();
    }

    /** The call's result, healthy or not. It is empty if the call was not made. */
    public Optional<T> result() {
        return Optional.ofNullable(result);
    }

    /** Whether the failure may have been caused by a pause of this process during the call. */
    boolean failedInAStall() {
        return failedInAStall;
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
        long started = PauseDetector.mark();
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
        failedInAStall = fault != null && PauseDetector.since(started);
    }
}
