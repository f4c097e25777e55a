package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.payment.Charged;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The reply to a request that may move money. */
@Schema(description = "A payment, or with no `id`, a run that paused, was cancelled or answered a question.")
public sealed interface ResultResponse
        permits ResultResponse.WithPayment, ResultResponse.WithoutPayment, ProblemResponse {

    enum RunStatus {
        ANSWERED,
        PAUSED,
        CANCELLED
    }

    record WithPayment(
            @JsonUnwrapped PaymentResponse payment,
            @JsonInclude(NON_NULL) @Nullable DocumentResponse document,
            @JsonUnwrapped Safeguards safeguards)
            implements ResultResponse {}

    record WithoutPayment(
            String runId,
            RunStatus status,
            Charged charged,
            @JsonProperty("final") boolean isFinal,
            String message,
            @JsonUnwrapped @Nullable Explanation explanation,
            String provider)
            implements ResultResponse {}
}
