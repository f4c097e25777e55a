package dev.paymentagent.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paymentagent.json.Json;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.stream.Stream;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import tools.jackson.databind.node.ObjectNode;

/** Supplies the parameters that are marked {@link Upload}. The form is turned into the JSON that would say the same. */
final class UploadResolver implements HandlerMethodArgumentResolver {

    static final String NOT_A_FORM = "the body is not a valid multipart form";

    private final RequestReader reader;

    UploadResolver(RequestReader reader) {
        this.reader = reader;
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.hasParameterAnnotation(Upload.class);
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest web,
            @Nullable WebDataBinderFactory binders)
            throws IOException {
        Class<?> type = parameter.getParameterType();
        String fileField = requireNonNull(type.getAnnotation(LargeField.class)).value();
        ObjectNode fields = Json.MAPPER.createObjectNode();
        for (Part part : partsOf(requireNonNull(web.getNativeRequest(HttpServletRequest.class)))) {
            if (fields.has(part.getName())) {
                throw new InvalidInputException("repeated field " + StrictJson.quoted(part.getName()));
            }
            if (part.getName().equals(fileField)) {
                RequestBodies.reserve(part.getSize());
                fields.putObject(fileField).put("base64", bytesOf(part));
            } else if (part.getSubmittedFileName() != null
                    && !Json.fieldsOf(type).contains(part.getName())) {
                throw new InvalidInputException("the file must be in the part named " + fileField);
            } else if (part.getSize() > RequestBodies.MAX_BYTES) {
                throw UnreadableRequestException.tooLarge(RequestBodies.MAX_BYTES);
            } else if (part.getSize() > 0) {
                // A form sends a field that was left empty.
                put(
                        fields,
                        type,
                        part.getName(),
                        StrictJson.decode(StrictJson.printable(part.getName()), bytesOf(part), UTF_8));
            }
        }
        return reader.read(fields, type);
    }

    private static void put(ObjectNode fields, Class<?> type, String name, String text) {
        boolean flag = Stream.of(type.getRecordComponents())
                .anyMatch(field ->
                        field.getType() == Boolean.class && Json.nameOf(field).equals(name));
        if (flag && text.matches("true|false")) {
            fields.put(name, Boolean.parseBoolean(text));
        } else {
            fields.put(name, text);
        }
    }

    static Collection<Part> partsOf(HttpServletRequest request) {
        try {
            return request.getParts();
        } catch (IOException | ServletException | IllegalStateException broken) {
            throw broken instanceof InvalidParameterException invalid && invalid.getErrorCode() == 413
                    ? new UnreadableRequestException(
                            ErrorCode.TOO_LARGE, "An upload must be at most 10 MB, in at most 50 parts.")
                    : UnreadableRequestException.invalid(NOT_A_FORM);
        }
    }

    private static byte[] bytesOf(Part part) throws IOException {
        try (InputStream content = part.getInputStream()) {
            return content.readAllBytes();
        }
    }
}
