package dev.paymentagent.circuit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** One piece of guarded work and what became of it. It belongs to the calling thread. */
final class GuardedCall<T> {

    private static final Pattern CAUSE_CODE = Pattern.compile("[a-z][a-z0-9_]{0,39}");

    private final Function<Duration, T> work;
    private final Function<T, Optional<String>> faultIn;
    private @Nullable T result;
    private @Nullable Throwable thrown;
    private @Nullable String fault;
    private boolean failedInAStall;

    GuardedCall(Function<Duration, T> work, Function<T, Optional<String>> faultIn) {
        this.work = work;
        this.faultIn = faultIn;
    }

    void perform(Duration timeout) {
        long started = PauseDetector.mark();
        try {
            T answer = requireNonNull(work.apply(timeout));
            // The cause reaches metric labels and the actuator, where a dependency's own words must not.
            fault = faultIn.apply(answer)
                    .map(cause -> CAUSE_CODE.matcher(cause).matches() ? cause : "other")
                    .orElse(null);
            result = answer;
        } catch (Throwable failure) {
            // Errors too: Resilience4j would not count one, and would never get its permit back.
            thrown = failure;
            fault = "exception";
        }
        failedInAStall = fault != null && PauseDetector.since(started);
    }

    /** Whether the failure may be this process's own doing, because it stood still during the call. */
    boolean failedInAStall() {
        return failedInAStall;
    }

    boolean performed() {
        return result != null || thrown != null;
    }

    Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    /** The work's result, or nothing if it never ran. Throws what the work threw. */
    Optional<T> outcome() {
        if (thrown != null) {
            ReflectionUtils.rethrowRuntimeException(thrown);
        }
        return Optional.ofNullable(result);
    }
}
