package dev.paymentagent.circuit;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.web.RequestBodies;
import dev.paymentagent.web.RequestReader;
import io.github.resilience4j.common.circuitbreaker.monitoring.endpoint.UpdateState;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.constraints.AssertTrue;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/** Checks the body that changes a circuit. The actuator would read any size, and take the last of a repeated field. */
@ControllerAdvice
@ConditionalOnWebApplication
class CircuitChangeBody extends RequestBodyAdviceAdapter {

    private static final String FIELD = "updateState";

    private record Change(
            @JsonProperty(FIELD) UpdateState updateState,
            @Nullable String reason) {

        @AssertTrue(message = FIELD + " is required")
        boolean isGiven() {
            return updateState != null;
        }
    }

    private final HttpServletRequest request;
    private final RequestReader reader;

    /** @param request a proxy for the current request */
    CircuitChangeBody(HttpServletRequest request, RequestReader reader) {
        this.request = request;
        this.reader = reader;
    }

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return request.getMethod().equals("POST") && request.getServletPath().contains("/circuitbreakers/");
    }

    @Override
    public HttpInputMessage beforeBodyRead(
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter) {
        Change change = reader.read(RequestBodies.jsonOfAnyType(message), Change.class);
        Map<String, String> fields =
                new HashMap<>(Map.of(FIELD, change.updateState().name()));
        Optional.ofNullable(change.reason()).ifPresent(reason -> fields.put("reason", reason));
        return new HttpInputMessage() {
            @Override
            public InputStream getBody() {
                return new ByteArrayInputStream(Json.MAPPER.writeValueAsBytes(fields));
            }

            @Override
            public HttpHeaders getHeaders() {
                return new HttpHeaders();
            }
        };
    }

    @Override
    public @Nullable Object handleEmptyBody(
            @Nullable Object body,
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter) {
        throw new InvalidInputException("the body is empty");
    }
}
