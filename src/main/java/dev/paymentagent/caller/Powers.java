package dev.paymentagent.caller;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a caller may do, beyond its roles and its limits.
 *
 * @param duplicateWindow how long after a payment a similar one is held for a person. Null if none is held
 */
public record Powers(@Nullable Duration duplicateWindow) {

    /** The powers of a caller whose settings name none. */
    public static final Powers UNRESTRICTED = new Powers(null);
}
