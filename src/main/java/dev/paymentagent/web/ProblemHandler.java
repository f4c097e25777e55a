package dev.paymentagent.web;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.admission.RejectionCounter;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.multipart.MultipartException;
import org.springframework.web.util.DisconnectedClientHelper;

/** Turns every exception into a problem document. No library's message is shown, because those quote the input. */
@RestControllerAdvice
public class ProblemHandler {

    private static final Logger log = LoggerFactory.getLogger(ProblemHandler.class);

    private final RejectionCounter rejections;

    ProblemHandler(RejectionCounter rejections) {
        this.rejections = rejections;
    }

    @ExceptionHandler
    ResponseEntity<ApiProblem> refused(RefusedException refused, HttpServletRequest request) {
        return ApiProblem.refusing(request, refused.code(), requireNonNull(refused.getMessage()))
                .retryAfter(refused.retryAfter())
                .toResponse();
    }

    @ExceptionHandler
    ResponseEntity<ApiProblem> unreadable(UnreadableRequestException unreadable, HttpServletRequest request) {
        return ApiProblem.refusing(request, unreadable.code(), requireNonNull(unreadable.getMessage()))
                .toResponse();
    }

    @ExceptionHandler({
        InvalidInputException.class,
        MethodArgumentNotValidException.class,
        HandlerMethodValidationException.class
    })
    ResponseEntity<ApiProblem> invalidField(Exception invalid, HttpServletRequest request) {
        return badRequest(request, FieldErrors.describe(invalid));
    }

    @ExceptionHandler(HttpMessageNotReadableException.class)
    ResponseEntity<ApiProblem> unreadableBody(HttpServletRequest request) {
        return badRequest(request, "the body is not valid JSON of the expected shape");
    }

    @ExceptionHandler(InvalidParameterException.class)
    ResponseEntity<ApiProblem> undecodableQuery(HttpServletRequest request) {
        return badRequest(request, "the query string is not valid percent-encoded UTF-8");
    }

    /** Looking for a query parameter makes the server read a form, even on a route that takes none. */
    @ExceptionHandler
    ResponseEntity<ApiProblem> unreadableForm(MultipartException unreadable, HttpServletRequest request) {
        return unreadable instanceof ErrorResponse
                ? other(unreadable, request)
                : badRequest(request, UploadResolver.NOT_A_FORM);
    }

    @ExceptionHandler(RequestRejectedException.class)
    ResponseEntity<ApiProblem> rejectedByFirewall(HttpServletRequest request) {
        return badRequest(request, "a parameter or a header holds a character that is not allowed");
    }

    /** The exception has no content type if the header could not be parsed. */
    @ExceptionHandler
    ResponseEntity<ApiProblem> unsupportedType(
            HttpMediaTypeNotSupportedException unsupported, HttpServletRequest request) {
        return unsupported.getContentType() != null
                ? other(unsupported, request)
                : ApiProblem.refusing(request, ErrorCode.UNSUPPORTED_MEDIA_TYPE, RequestBodies.MALFORMED_TYPE)
                        .toResponse();
    }

    @ExceptionHandler({DataAccessException.class, TransactionException.class})
    public ResponseEntity<ApiProblem> storageUnavailable(RuntimeException failure, HttpServletRequest request) {
        rejections.count(ErrorCode.STORAGE_UNAVAILABLE, Transactions.causeOf(failure));
        return ApiProblem.refusing(
                        request, ErrorCode.STORAGE_UNAVAILABLE, "The database is unavailable. Please try again.")
                .retryAfter(Duration.ofSeconds(5))
                .toResponse();
    }

    @ExceptionHandler
    ResponseEntity<ApiProblem> other(Exception failure, HttpServletRequest request) {
        if (failure instanceof ErrorResponse known && known.getStatusCode().is4xxClientError()) {
            ApiProblem problem = known.getBody() instanceof ApiProblem ours
                    ? ours
                    : ofStatus(request, known.getStatusCode().value());
            return ResponseEntity.status(problem.getStatus())
                    .headers(known.getHeaders())
                    .headers(problem.headers())
                    .body(problem);
        }
        if (!DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            log.error("A request failed unexpectedly", failure);
        }
        return ofStatus(request, 500).toResponse();
    }

    static ApiProblem ofStatus(HttpServletRequest request, int status) {
        return switch (status) {
            case 404 -> ApiProblem.refusing(request, ErrorCode.NOT_FOUND, "There is no such route.");
            case 405 ->
                ApiProblem.refusing(request, ErrorCode.METHOD_NOT_ALLOWED, "This route does not take that method.");
            case 413 -> ApiProblem.refusing(request, ErrorCode.TOO_LARGE, "The body is too large.");
            case 415 ->
                ApiProblem.refusing(
                        request, ErrorCode.UNSUPPORTED_MEDIA_TYPE, "Content-Type must be application/json.");
            default ->
                status < 500
                        ? ApiProblem.refusing(
                                request,
                                ErrorCode.INVALID_REQUEST,
                                "The request's path, headers or body are malformed.")
                        : ApiProblem.refusing(
                                request,
                                ErrorCode.INTERNAL_ERROR,
                                "Something went wrong. Repeating a request with its Idempotency-Key is safe.");
        };
    }

    private static ResponseEntity<ApiProblem> badRequest(HttpServletRequest request, String detail) {
        return ApiProblem.refusing(request, ErrorCode.INVALID_REQUEST, detail).toResponse();
    }
}
