package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.web.ApiProblem;
import org.jspecify.annotations.Nullable;

/** A problem with a request that may move money. It adds what is known of the request's run and payment. */
public final class ProblemResponse extends ApiProblem implements ResultResponse {

    /** @param paymentId for a duplicate, the earlier payment */
    @JsonInclude(NON_NULL)
    public record Subject(
            @Nullable String runId,
            @Nullable String paymentId,
            @Nullable String similarTo,
            @Nullable PaymentResponse payment,
            @Nullable DecidedBy decidedBy,
            @Nullable String declineCode,
            @Nullable ProviderError providerError,
            @JsonUnwrapped @Nullable QuestionResponse question,
            @Nullable DocumentResponse document,
            @JsonUnwrapped Safeguards safeguards,
            String provider) {}

    private final boolean retryable;
    private final Subject subject;

    public ProblemResponse(
            ErrorCode code, String detail, Charged charged, boolean isFinal, boolean retryable, Subject subject) {
        super(code, detail, charged, isFinal);
        this.retryable = retryable;
        this.subject = subject;
    }

    @Override
    public boolean isRetryable() {
        return retryable;
    }

    @JsonUnwrapped
    public Subject getSubject() {
        return subject;
    }
}
