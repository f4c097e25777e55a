package dev.paymentagent.json;

import dev.paymentagent.payment.InvalidInputException;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/** The rules for every string in a request. Stored fingerprints hash the cleaned text, so the cleaning must never change. */
public final class RequestText {

    public static final int MAX_LENGTH = 255;

    /** For {@code @JsonDeserialize} on a field that may be longer than {@link #MAX_LENGTH}. */
    public static final class AnyLength extends ValueDeserializer<String> {
        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) {
            return read(parser, Integer.MAX_VALUE);
        }
    }

    /** For {@code @JsonDeserialize} on an e-mail address. Cleaning would turn the Kelvin sign into a K, and so into another address. */
    public static final class NoLookAlikes extends ValueDeserializer<String> {

        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) {
            String clean = read(parser, MAX_LENGTH);
            RequestValues.require(
                    parser.getString()
                            .codePoints()
                            .mapToObj(Character::toString)
                            .allMatch(sign -> Normalizer.isNormalized(sign, Normalizer.Form.NFC)),
                    "has a sign that only looks like a letter, such as the Kelvin sign");
            return clean;
        }
    }

    /** For {@code @JsonDeserialize} on an optional field that a reply or a form gives as an empty string. */
    public static final class EmptyAsNull extends ValueDeserializer<String> {
        @Override
        public @Nullable String deserialize(JsonParser parser, DeserializationContext context) {
            return parser.hasToken(JsonToken.VALUE_STRING) && parser.getString().isEmpty()
                    ? null
                    : read(parser, MAX_LENGTH);
        }
    }

    private RequestText() {}

    /** Applies the rules to a value that is not in the body, such as a header. */
    public static String clean(String name, String text) {
        try {
            return clean(text, MAX_LENGTH);
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException(name + " " + invalid.getMessage());
        }
    }

    /** For the constructor of a record that has an {@link AnyLength} field. */
    public static void requireAtMost(int maxLength, String name, @Nullable String text) {
        RequestValues.require(
                text == null || text.codePointCount(0, text.length()) <= maxLength,
                name + " must be at most " + maxLength + " characters");
    }

    static String read(JsonParser parser, int maxLength) {
        RequestValues.require(parser.hasToken(JsonToken.VALUE_STRING), "must be a string");
        return clean(parser.getString(), maxLength);
    }

    private static String clean(String text, int maxLength) {
        RequestValues.require(
                text.codePoints().noneMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE),
                "must not contain a NUL character or half a surrogate pair");
        String clean = Normalizer.normalize(text, Normalizer.Form.NFC).strip();
        RequestValues.require(!clean.isEmpty(), "must not be blank");
        RequestValues.require(
                clean.codePointCount(0, clean.length()) <= maxLength, "must be at most " + maxLength + " characters");
        return clean;
    }
}
