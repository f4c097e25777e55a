package dev.paymentagent.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.ErrorResponseException;

/** An RFC 9457 problem document that also says whether money moved. It omits {@code instance}, which would quote the path. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties({"instance", "properties"})
@Schema(description = "An RFC 9457 problem document.")
@JsonPropertyOrder({"type", "title", "status", "code", "detail", "charged", "final", "retryable"})
public class ApiProblem extends ProblemDetail {

    private final ErrorCode code;
    private final Charged charged;
    private final boolean isFinal;
    private @Nullable Duration retryAfter;

    public ApiProblem(ErrorCode code, String detail, Charged charged) {
        this(code, detail, charged, charged != Charged.UNKNOWN);
    }

    public ApiProblem(ErrorCode code, String detail, Charged charged, boolean isFinal) {
        super(code.httpStatus());
        setType(URI.create("about:blank"));
        setDetail(detail);
        this.code = code;
        this.charged = charged;
        this.isFinal = isFinal;
        this.retryAfter = code.usualWait();
    }

    /**
     * For a request that is refused before its idempotency key is looked up. "Not charged" is then certain only if the
     * request cannot repeat one that paid, and is not about an existing payment whose state this reply omits.
     */
    public static ApiProblem refusing(HttpServletRequest request, ErrorCode code, String detail) {
        String path = request.getRequestURI();
        // Over MCP the key is in the body, which may not have been read.
        boolean mayBeRepeat = request.getHeader(IdempotencyKeyHeader.NAME) != null || path.equals("/mcp");
        boolean newPayment =
                request.getMethod().equals("POST") && path.matches("/(payments(/.*/refunds)?|refunds)(/preview)?");
        boolean aboutExisting = code != ErrorCode.NOT_FOUND && path.matches("/(payments|runs|workflows|batches)/.+");
        boolean stateUnread =
                !newPayment && (aboutExisting || code.httpStatus() >= 500 || code == ErrorCode.RATE_LIMITED);
        boolean unknown = mayBeRepeat || stateUnread || code == ErrorCode.INTERNAL_ERROR;
        return new ApiProblem(code, detail, unknown ? Charged.UNKNOWN : Charged.NO);
    }

    public final ApiProblem retryAfter(@Nullable Duration wait) {
        this.retryAfter = wait;
        return this;
    }

    @Override
    public String getDetail() {
        return requireNonNull(super.getDetail());
    }

    public ErrorCode getCode() {
        return code;
    }

    public Charged getCharged() {
        return charged;
    }

    public boolean isFinal() {
        return isFinal;
    }

    @Schema(description = "Whether the same request, with the same key, may succeed later.")
    public boolean isRetryable() {
        return code.retryable();
    }

    /** Rounded up and never zero, which would invite a client to retry without a pause. */
    public @Nullable Long getRetryAfterSeconds() {
        return retryAfter == null
                ? null
                : Math.max(1, retryAfter.plusNanos(999_999_999).toSeconds());
    }

    public HttpHeaders headers() {
        HttpHeaders headers = new HttpHeaders();
        headers.setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        if (code == ErrorCode.UNAUTHENTICATED) {
            headers.set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        if (retryAfter != null) {
            headers.set(HttpHeaders.RETRY_AFTER, String.valueOf(getRetryAfterSeconds()));
        }
        return headers;
    }

    public ResponseEntity<ApiProblem> toResponse() {
        return ResponseEntity.status(getStatus()).headers(headers()).body(this);
    }

    /** For a controller whose reply has another type. */
    public ErrorResponseException toException() {
        return new ErrorResponseException(HttpStatusCode.valueOf(getStatus()), this, null);
    }

    /** For filters, which run outside Spring MVC. */
    public void writeTo(HttpServletResponse response) throws IOException {
        writeTo(response, headers());
    }

    public void writeTo(HttpServletResponse response, HttpHeaders headers) throws IOException {
        response.setStatus(getStatus());
        headers.forEach((name, values) -> response.setHeader(name, values.get(0)));
        response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(this));
    }
}
