package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paymentagent.json.RequestText;
import dev.paymentagent.payment.InvalidInputException;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.AssertTrue;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** An invoice, as text or as a file. */
@Schema(description = "An invoice of up to 10 MB. Send either `text` or `base64`.")
public record DocumentRequest(
        @JsonDeserialize(using = RequestText.AnyLength.class) @Schema(maxLength = DocumentRequest.MAX_BYTES) @Nullable
        String text,

        @JsonDeserialize(using = DocumentRequest.FromBase64.class)
        @Schema(
                description = "A PDF, an e-invoice in XML, an e-mail, HTML, text or a picture.",
                implementation = String.class,
                maxLength = 14 * 1024 * 1024)
        @Nullable
        Bytes base64) {

    public static final int MAX_BYTES = 10 * 1024 * 1024;

    /** A file's content. It never shows in a log. */
    public static final class Bytes {

        private final byte[] content;

        private Bytes(byte[] content) {
            this.content = content;
        }
    }

    /** Takes base64 as tools write it: wrapped in lines, in the URL alphabet, or as a data URL. */
    public static final class FromBase64 extends ValueDeserializer<Bytes> {

        @Override
        public Bytes deserialize(JsonParser parser, DeserializationContext context) {
            if (parser.hasToken(JsonToken.VALUE_EMBEDDED_OBJECT)) {
                return new Bytes(parser.getBinaryValue());
            }
            if (!parser.hasToken(JsonToken.VALUE_STRING)) {
                throw new InvalidInputException("must be a string");
            }
            try {
                String letters = parser.getString()
                        .replaceFirst("^data:[^,]{0,200};base64,", "")
                        .replaceAll("\\s+", "");
                return new Bytes(
                        Base64.getDecoder().decode(letters.replace('-', '+').replace('_', '/')));
            } catch (IllegalArgumentException invalid) {
                throw new InvalidInputException("is not valid base64");
            }
        }
    }

    @AssertTrue(message = "text or base64 is required, but not both")
    boolean isGivenOnce() {
        return (text == null) != (base64 == null);
    }

    byte[] content() {
        return base64 != null ? base64.content : requireNonNull(text).getBytes(UTF_8);
    }
}
