package dev.paymentagent.processing;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.payment.ErrorCode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Why a request was not carried out, and whether to try again.
 *
 * @param retryable whether the same request, with the same key, may succeed later
 */
public record ErrorDetail(
        ErrorCode code, String detail, @Nullable Duration retryAfter, boolean retryable) {

    public static ErrorDetail of(ErrorCode code, String detail) {
        return new ErrorDetail(code, detail, code.usualWait(), code.retryable());
    }

    public static ErrorDetail circuitOpen(CircuitSnapshot circuit) {
        return of(ErrorCode.CIRCUIT_OPEN, Outcome.CIRCUIT_OPEN).retryAfter(circuit.retryAfter());
    }

    public ErrorDetail retryAfter(@Nullable Duration wait) {
        return new ErrorDetail(code, detail, wait, retryable);
    }

    ErrorDetail notRetryable() {
        return new ErrorDetail(code, detail, retryAfter, false);
    }
}
