package dev.paymentagent.web;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.ErrorCode;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;
import tools.jackson.databind.node.ObjectNode;

/** Reads an optional body that was left out as {@code {}}, so that a controller never receives null. */
@ControllerAdvice
class EmptyBodyAdvice extends RequestBodyAdviceAdapter {

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return ApiMessageConverter.reads(ResolvableType.forType(type));
    }

    @Override
    public Object handleEmptyBody(
            @Nullable Object body,
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter) {
        // The container takes a form's parts out of the body. A refund must not lose its amount that way.
        if (RequestBodies.isMultipart(message)) {
            throw new UnreadableRequestException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE, "Content-Type must be application/json.");
        }
        ObjectNode fields = Json.MAPPER.createObjectNode();
        PlainTextField field = parameter.getParameterType().getAnnotation(PlainTextField.class);
        if (field != null && RequestBodies.isPlainText(message)) {
            fields.put(field.value(), "");
        } else if (requireNonNull(parameter.getParameterAnnotation(RequestBody.class))
                .required()) {
            throw UnreadableRequestException.invalid(RequestBodies.EMPTY);
        }
        return RequestReader.bindGeneric(fields, type);
    }
}
