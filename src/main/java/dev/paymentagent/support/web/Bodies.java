package dev.paymentagent.support.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.StrictJson;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.InputStreamSource;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import tools.jackson.databind.JsonNode;

/** Reads request bodies: bounded, strictly decoded, and with errors that name the cause but never quote the body. */
public final class Bodies {

    static final String IDEMPOTENCY_KEY = "Idempotency-Key";
    public static final int MAX_BYTES = 64 * 1024;

    private Bodies() {}

    public static @Nullable String idempotencyKey(HttpServletRequest request) {
        List<String> keys = Collections.list(request.getHeaders(IDEMPOTENCY_KEY));
        if (keys.stream().distinct().count() > 1) {
            throw new InvalidInputException("Idempotency-Key must be sent once");
        }
        return keys.isEmpty() ? null : keys.get(0);
    }

    public static JsonNode jsonOrInstruction(HttpServletRequest request) {
        if (!MediaType.TEXT_PLAIN.equalsTypeAndSubtype(type(request))) {
            return json(request);
        }
        String text = text(request, bytes(request, MAX_BYTES));
        // Browsers send a string as text/plain, and a JSON body must not be read as a sentence.
        if (text.stripLeading().startsWith("{")) {
            throw new RefusedException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE, "Send JSON with Content-Type application/json.");
        }
        return Json.MAPPER.createObjectNode().put("instruction", text);
    }

    public static JsonNode json(HttpServletRequest request) {
        return parse(request, bytes(request, MAX_BYTES));
    }

    public static JsonNode optionalJson(HttpServletRequest request) {
        byte[] body = bytes(request, MAX_BYTES);
        return body.length == 0 ? Json.MAPPER.createObjectNode() : parse(request, body);
    }

    /** A body that tries to narrow what a route does must not be ignored. */
    public static void requireNoFields(HttpServletRequest request, String whole) {
        JsonNode body = optionalJson(request);
        if (!body.isObject() || !body.isEmpty()) {
            throw new InvalidInputException("this route acts on the whole " + whole + ", and takes no fields");
        }
    }

    static byte[] bytes(HttpServletRequest request, int maxBytes) {
        return bytes(request::getInputStream, request.getContentLengthLong(), maxBytes);
    }

    public static byte[] bytes(InputStreamSource source, long declaredLength, int maxBytes) {
        try {
            byte[] body =
                    declaredLength > maxBytes ? null : source.getInputStream().readNBytes(maxBytes + 1);
            if (body == null || body.length > maxBytes) {
                throw tooLarge(maxBytes);
            }
            return body;
        } catch (IOException cut) {
            throw new InvalidInputException("the body was cut short");
        }
    }

    public static RefusedException tooLarge(int maxBytes) {
        return new RefusedException(ErrorCode.TOO_LARGE, "The body must be at most " + maxBytes / 1024 + " KB.");
    }

    private static JsonNode parse(HttpServletRequest request, byte[] body) {
        if (body.length > 0 && !MediaType.APPLICATION_JSON.equalsTypeAndSubtype(type(request))) {
            throw new RefusedException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE,
                    "Content-Type must be application/json, or text/plain for an instruction.");
        }
        String text = text(request, body);
        if (text.isBlank()) {
            throw new InvalidInputException("the body is empty");
        }
        return StrictJson.parse("the body", text);
    }

    private static @Nullable MediaType type(HttpServletRequest request) {
        try {
            return request.getContentType() == null ? null : MediaType.parseMediaType(request.getContentType());
        } catch (InvalidMediaTypeException invalid) {
            throw new RefusedException(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE, "Content-Type is malformed, or its charset is unknown.");
        }
    }

    private static String text(HttpServletRequest request, byte[] body) {
        MediaType type = type(request);
        return StrictJson.decode(
                "the body", body, type == null || type.getCharset() == null ? UTF_8 : type.getCharset());
    }
}
