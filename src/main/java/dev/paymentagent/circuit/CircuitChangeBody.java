package dev.paymentagent.circuit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.StrictJson;
import dev.paymentagent.support.web.Bodies;
import io.github.resilience4j.common.circuitbreaker.monitoring.endpoint.UpdateState;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.util.Map;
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

    private final HttpServletRequest request;

    /** @param request Spring's stand-in for whichever request the thread is serving */
    CircuitChangeBody(HttpServletRequest request) {
        this.request = request;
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
        byte[] body = Bodies.bytes(message::getBody, request.getContentLengthLong(), Bodies.MAX_BYTES);
        JsonFields fields =
                JsonFields.of(StrictJson.parse("the body", StrictJson.decode("the body", body, UTF_8)), FIELD);
        UpdateState state = EnumNames.parse(UpdateState.class, FIELD, fields.requiredText(FIELD));
        return new HttpInputMessage() {
            @Override
            public InputStream getBody() {
                return new ByteArrayInputStream(Json.MAPPER.writeValueAsBytes(Map.of(FIELD, state.name())));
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
