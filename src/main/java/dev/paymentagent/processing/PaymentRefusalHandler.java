package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.FieldErrors;
import dev.paymentagent.web.IdempotencyKeyHeader;
import dev.paymentagent.web.ProblemHandler;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.HandlerMapping;

/**
 * Answers a payment or a refund that is refused before it has a run. An earlier request with the same key may have paid,
 * so the key is looked up before the reply says "not charged".
 */
@RestControllerAdvice(assignableTypes = PaymentController.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
class PaymentRefusalHandler {

    private final SubmissionFactory submissions;
    private final PaymentQueryService payments;
    private final IdempotencyService idempotency;
    private final ResponseFactory responses;
    private final ProblemHandler otherProblems;

    PaymentRefusalHandler(
            SubmissionFactory submissions,
            PaymentQueryService payments,
            IdempotencyService idempotency,
            ResponseFactory responses,
            ProblemHandler otherProblems) {
        this.submissions = submissions;
        this.payments = payments;
        this.idempotency = idempotency;
        this.responses = responses;
        this.otherProblems = otherProblems;
    }

    @ExceptionHandler({InvalidInputException.class, MethodArgumentNotValidException.class, RefusedException.class})
    ResponseEntity<?> refuse(
            Exception refusal,
            @AuthenticationPrincipal Caller caller,
            @IdempotencyKeyHeader @Nullable String key,
            HttpServletRequest request) {
        Map<?, ?> path = (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        try {
            return responses.ofAttempt(resultOf(refusal, caller, key, (String) path.get("id")));
        } catch (DataAccessException | TransactionException failure) {
            // Spring does not pass an exception from one handler to another.
            return otherProblems.storageUnavailable(failure, request);
        }
    }

    /** A bad key is reported first, then an unknown payment, and then a bad field. */
    private PaymentResult resultOf(Exception refusal, Caller caller, @Nullable String key, @Nullable String paymentId) {
        String keyHash = null;
        try {
            keyHash = submissions.keyHash(caller, key);
            if (paymentId != null) {
                payments.requireRefundable(caller, paymentId);
            }
        } catch (InvalidInputException | RefusedException earlier) {
            return problem(earlier, keyHash);
        }
        return problem(refusal, keyHash);
    }

    private PaymentResult problem(Exception refusal, @Nullable String keyHash) {

        Charged charged = keyHash == null ? Charged.NO : idempotency.chargedUnder(keyHash);
        return PaymentResult.RequestProblem.of(refusal, FieldErrors.describe(refusal), charged);
    }
}
