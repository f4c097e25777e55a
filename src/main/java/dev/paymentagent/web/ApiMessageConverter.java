package dev.paymentagent.web;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractSmartHttpMessageConverter;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.servlet.HandlerMapping;
import tools.jackson.databind.JsonNode;

/** Reads and writes this project's own types. The actuator's types keep Spring Boot's converter and its formats. */
final class ApiMessageConverter extends AbstractSmartHttpMessageConverter<Object> {

    ApiMessageConverter() {
        super(MediaType.APPLICATION_JSON, MediaType.APPLICATION_PROBLEM_JSON);
    }

    private static boolean isOurs(Class<?> type) {
        return type.getName().startsWith("dev.paymentagent.");
    }

    /** Whether the type is one of ours, or a list of one of ours. */
    static boolean reads(ResolvableType type) {
        return isOurs(type.toClass()) || isOurs(type.asCollection().getGeneric().toClass());
    }

    @Override
    public boolean canWrite(ResolvableType declared, Class<?> type, @Nullable MediaType mediaType) {
        return (isOurs(type) || JsonNode.class.isAssignableFrom(type)) && canWrite(mediaType);
    }

    /** Takes any media type, so that a wrong one is refused with a message that says what to send. */
    @Override
    public boolean canRead(ResolvableType type, @Nullable MediaType mediaType) {
        return reads(type);
    }

    @Override
    public Object read(ResolvableType type, HttpInputMessage message, @Nullable Map<String, Object> hints) {
        PlainTextField field = type.toClass().getAnnotation(PlainTextField.class);
        LargeField large = type.toClass().getAnnotation(LargeField.class);
        JsonNode body = field != null && RequestBodies.isPlainText(message)
                ? Json.MAPPER.createObjectNode().put(field.value(), RequestBodies.plainText(message))
                : large != null
                        ? RequestBodies.jsonWithDocument(message, "/" + large.value())
                        : RequestBodies.json(message);
        requireNameOfPath(type.toClass().getAnnotation(NamedByPath.class), body);
        return RequestReader.bindGeneric(body, type.getType());
    }

    /** A file that is sent to the wrong address must not replace another entry. */
    private static void requireNameOfPath(@Nullable NamedByPath field, JsonNode body) {
        if (field != null
                && body.hasNonNull(field.value())
                && RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current
                && current.getRequest().getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE)
                        instanceof Map<?, ?> path
                && path.get(field.value()) instanceof String named
                && !named.equals(body.path(field.value()).asString(""))) {
            throw new InvalidInputException(
                    field.value() + " differs from the one in the address. To make a copy, change it in the body too");
        }
    }

    @Override
    protected void writeInternal(
            Object value, ResolvableType type, HttpOutputMessage message, @Nullable Map<String, Object> hints)
            throws IOException {
        byte[] json = Json.MAPPER.writeValueAsBytes(value);
        message.getHeaders().setContentLength(json.length);
        message.getBody().write(json);
    }
}
