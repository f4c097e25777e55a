package dev.paymentagent.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paymentagent.admission.Ticket;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import tools.jackson.databind.JsonNode;

/** Reads a request body of bounded size as far as a JSON tree. Any failure is an {@link UnreadableRequestException}. */
public final class RequestBodies {

    static final String MALFORMED_TYPE = "Content-Type is malformed, or its charset is unknown.";
    static final String EMPTY = "the body is empty";

    static final int MAX_BYTES = 64 * 1024;

    /** Enough for 10 MB in base64, wrapped in lines. */
    static final int MAX_LARGE_BYTES = 14 * 1024 * 1024;

    private static final String TOO_LARGE =
            "The body must be at most 64 KB, unless it has a document of up to 10 MB. An invoice belongs in that field.";

    private RequestBodies() {}

    public static JsonNode json(HttpInputMessage message) {
        return json(message, bytes(message));
    }

    /** @param pointer where a document stands, such as {@code /document}. Only a body that has one may be large */
    public static JsonNode jsonWithDocument(HttpInputMessage message, String pointer) {
        byte[] body = largeBytes(message);
        if (body.length <= MAX_BYTES) {
            return json(message, body);
        }
        JsonNode json;
        try {
            json = json(message, body);
        } catch (UnreadableRequestException unreadable) {
            throw new UnreadableRequestException(
                    ErrorCode.TOO_LARGE, TOO_LARGE + " This one could not be read: " + unreadable.getMessage());
        }
        if (!json.at(pointer).isObject()) {
            throw new UnreadableRequestException(ErrorCode.TOO_LARGE, TOO_LARGE);
        }
        return json;
    }

    private static JsonNode json(HttpInputMessage message, byte[] body) {
        if (body.length > 0 && !MediaType.APPLICATION_JSON.equalsTypeAndSubtype(type(message))) {
            throw unsupported("Content-Type must be application/json, or text/plain for an instruction.");
        }
        return parse(decode(message, body));
    }

    /** Does not check the content type, for a route whose mapping has done so. */
    public static JsonNode jsonOfAnyType(HttpInputMessage message) {
        return parse(decode(message, bytes(message)));
    }

    static boolean isPlainText(HttpInputMessage message) {
        return MediaType.TEXT_PLAIN.equalsTypeAndSubtype(type(message));
    }

    static boolean isMultipart(HttpInputMessage message) {
        return String.valueOf(message.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE))
                .toLowerCase(Locale.ROOT)
                .startsWith("multipart/");
    }

    static String plainText(HttpInputMessage message) {
        String text = decode(message, bytes(message));
        // Browsers send a string as text/plain, and JSON must not be read as a sentence.
        if (text.stripLeading().startsWith("{")) {
            throw unsupported("Send JSON with Content-Type application/json.");
        }
        return text;
    }

    private static byte[] bytes(HttpInputMessage message) {
        if (message.getHeaders().getContentLength() > MAX_BYTES) {
            throw isPlainText(message)
                    ? new UnreadableRequestException(ErrorCode.TOO_LARGE, TOO_LARGE)
                    : UnreadableRequestException.tooLarge(MAX_BYTES);
        }
        try {
            byte[] body = message.getBody().readNBytes(MAX_BYTES + 1);
            if (body.length > MAX_BYTES) {
                throw UnreadableRequestException.tooLarge(MAX_BYTES);
            }
            return body;
        } catch (IOException cut) {
            throw UnreadableRequestException.invalid("the body was cut short");
        }
    }

    private static byte[] largeBytes(HttpInputMessage message) {
        long length = message.getHeaders().getContentLength();
        if (length > MAX_LARGE_BYTES) {
            throw new UnreadableRequestException(ErrorCode.TOO_LARGE, TOO_LARGE);
        }
        try {
            InputStream in = message.getBody();
            byte[] start = in.readNBytes(MAX_BYTES + 1);
            if (start.length <= MAX_BYTES) {
                return start;
            }
            reserve(length < 0 ? MAX_LARGE_BYTES : length);
            byte[] body = new SequenceInputStream(new ByteArrayInputStream(start), in).readNBytes(MAX_LARGE_BYTES + 1);
            if (body.length > MAX_LARGE_BYTES) {
                throw new UnreadableRequestException(ErrorCode.TOO_LARGE, TOO_LARGE);
            }
            return body;
        } catch (IOException cut) {
            throw UnreadableRequestException.invalid("the body was cut short");
        }
    }

    public static void reserve(long bytes) {
        if (!Ticket.reserveMemory(bytes)) {
            throw new UnreadableRequestException(
                    ErrorCode.OVERLOADED, "Too many large documents are being sent. Please try again shortly.");
        }
    }

    private static String decode(HttpInputMessage message, byte[] body) {
        MediaType type = type(message);
        try {
            return StrictJson.decode(
                    "the body", body, type == null || type.getCharset() == null ? UTF_8 : type.getCharset());
        } catch (InvalidInputException garbled) {
            throw UnreadableRequestException.invalid(requireNonNull(garbled.getMessage()));
        }
    }

    private static JsonNode parse(String text) {
        if (text.isBlank()) {
            throw UnreadableRequestException.invalid(EMPTY);
        }
        try {
            return StrictJson.parse("the body", text);
        } catch (InvalidInputException malformed) {
            throw UnreadableRequestException.invalid(requireNonNull(malformed.getMessage()));
        }
    }

    static @Nullable MediaType type(HttpInputMessage message) {
        try {
            return message.getHeaders().getContentType();
        } catch (InvalidMediaTypeException invalid) {
            throw unsupported(MALFORMED_TYPE);
        }
    }

    private static UnreadableRequestException unsupported(String detail) {
        return new UnreadableRequestException(ErrorCode.UNSUPPORTED_MEDIA_TYPE, detail);
    }
}
