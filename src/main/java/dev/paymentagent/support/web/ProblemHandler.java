package dev.paymentagent.support.web;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.mcp.McpRoute;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.support.metrics.RejectionCounter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.util.DisconnectedClientHelper;

/** Turns every way of being turned away into a problem document. */
@RestControllerAdvice
public class ProblemHandler {

    private static final Logger log = LoggerFactory.getLogger(ProblemHandler.class);

    private final Optional<RejectionCounter> turnedAway;

    /** A slice of the web layer alone has no metrics. */
    ProblemHandler(Optional<RejectionCounter> turnedAway) {
        this.turnedAway = turnedAway;
    }

    @ExceptionHandler(Exception.class)
    ResponseEntity<byte[]> handle(Exception failure, HttpServletRequest request) {
        ResponseEntity<byte[]> problem = Responses.ofProblem(replyTo(failure, request));
        return failure instanceof ErrorResponse known
                ? ResponseEntity.status(problem.getStatusCode())
                        .headers(known.getHeaders())
                        .headers(problem.getHeaders())
                        .body(problem.getBody())
                : problem;
    }

    /**
     * "Not charged" is certain only if this request cannot be a copy of one that paid, and was not about an existing
     * payment whose state this reply does not give.
     */
    public static PaymentResult turnAway(HttpServletRequest request, ErrorCode code, String detail) {
        // Over MCP the key is in the body, which has not been read.
        boolean mayBeCopy = request.getHeader(Bodies.IDEMPOTENCY_KEY) != null
                || request.getRequestURI().equals(McpRoute.PATH);
        boolean fresh = request.getMethod().equals("POST")
                && request.getRequestURI().matches("/payments(/preview|/.*/refunds)?");
        boolean aboutExisting =
                code != ErrorCode.NOT_FOUND && request.getRequestURI().matches("/(payments|runs|workflows)/.+");
        boolean unread = !fresh && (aboutExisting || code.httpStatus() >= 500 || code == ErrorCode.RATE_LIMITED);
        boolean unknown = mayBeCopy || unread || code == ErrorCode.INTERNAL_ERROR;
        return PaymentResult.problem(code, detail, unknown ? Charged.UNKNOWN : Charged.NO);
    }

    /** For filters, which run before any controller. */
    public static void write(HttpServletResponse response, PaymentResult reply) throws IOException {
        ResponseEntity<byte[]> problem = Responses.ofProblem(reply);
        response.setStatus(problem.getStatusCode().value());
        problem.getHeaders().forEach((name, values) -> response.setHeader(name, values.get(0)));
        response.getOutputStream().write(requireNonNull(problem.getBody()));
    }

    private PaymentResult replyTo(Exception failure, HttpServletRequest request) {
        if (failure instanceof InvalidInputException) {
            return turnAway(request, ErrorCode.INVALID_REQUEST, requireNonNull(failure.getMessage()));
        }
        if (failure instanceof RefusedException refused) {
            return turnAway(request, refused.code(), requireNonNull(refused.getMessage()));
        }
        if (failure instanceof DataAccessException || failure instanceof TransactionException) {
            turnedAway.ifPresent(tally -> tally.count(ErrorCode.STORAGE_UNAVAILABLE, Transactions.causeOf(failure)));
            return turnAway(request, ErrorCode.STORAGE_UNAVAILABLE, "The database is unavailable. Please try again.")
                    .retryAfter(Duration.ofSeconds(5));
        }
        if (failure instanceof ErrorResponse known && known.getStatusCode().is4xxClientError()) {
            return ofStatus(request, known.getStatusCode().value());
        }
        if (failure instanceof HttpMessageNotReadableException) {
            return turnAway(request, ErrorCode.INVALID_REQUEST, "the body is not valid JSON of the expected shape");
        }
        if (failure instanceof InvalidParameterException) {
            return turnAway(request, ErrorCode.INVALID_REQUEST, "the query string is not valid percent-encoded UTF-8");
        }
        if (failure instanceof RequestRejectedException) {
            return turnAway(
                    request,
                    ErrorCode.INVALID_REQUEST,
                    "a parameter or a header holds a character that is not allowed");
        }
        if (!DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            log.error("A request failed unexpectedly", failure);
        }
        return ofStatus(request, 500);
    }

    static PaymentResult ofStatus(HttpServletRequest request, int status) {
        return switch (status) {
            case 404 -> turnAway(request, ErrorCode.NOT_FOUND, "There is no such route.");
            case 405 -> turnAway(request, ErrorCode.METHOD_NOT_ALLOWED, "This route does not take that method.");
            case 413 -> turnAway(request, ErrorCode.TOO_LARGE, "The body is too large.");
            case 415 -> turnAway(request, ErrorCode.UNSUPPORTED_MEDIA_TYPE, "Content-Type must be application/json.");
            default ->
                status < 500
                        ? turnAway(
                                request,
                                ErrorCode.INVALID_REQUEST,
                                "The request's path, headers or body are malformed.")
                        : turnAway(
                                request,
                                ErrorCode.INTERNAL_ERROR,
                                "Something went wrong. Repeating a request with its Idempotency-Key is safe.");
        };
    }
}
