package dev.paymentagent.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.payment.InvalidInputException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Turns bytes that people sent or saved into text and JSON. Errors name the cause and the place, and quote nothing. */
public final class StrictJson {

    private static final int MAX_DEPTH = 40;

    /** A body with a document may be large, and a tree of tiny values takes many times the size of its text. */
    private static final int MAX_TOKENS = 500_000;

    private static final Pattern REPEATED = Pattern.compile("^Duplicate Object property \"(.*)\"", Pattern.DOTALL);
    private static final JsonMapper READER = reader(MAX_TOKENS);
    private static final JsonMapper FILE_READER = reader(StreamReadConstraints.DEFAULT_MAX_TOKEN_COUNT);

    private StrictJson() {}

    /** A byte-order mark overrides {@code declared}, and is dropped. */
    public static String decode(String what, byte[] bytes, Charset declared) {
        String head = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 3));
        Charset charset = head.startsWith("fffe") || head.startsWith("feff")
                ? StandardCharsets.UTF_16
                : head.equals("efbbbf") ? UTF_8 : declared;
        try {
            String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException garbled) {
            throw new InvalidInputException(what + " is not valid " + charset + ": save or send it as UTF-8");
        }
    }

    public static JsonNode parse(String what, String text) {
        return parse(READER, what, text);
    }

    /** For a file that is given to a command, whose size alone is limited. */
    public static JsonNode parseFile(String what, String text) {
        return parse(FILE_READER, what, text);
    }

    private static JsonNode parse(JsonMapper reader, String what, String text) {
        try {
            return reader.readTree(text);
        } catch (StreamConstraintsException | NumberFormatException excessive) {
            throw new InvalidInputException(what + " is nested deeper than " + MAX_DEPTH
                    + " levels, has too many values, or holds a number that is out of range");
        } catch (JacksonException broken) {
            Matcher repeated = REPEATED.matcher(String.valueOf(broken.getOriginalMessage()));
            if (repeated.find()) {
                throw new InvalidInputException("repeated field " + quoted(repeated.group(1)));
            }
            TokenStreamLocation at = broken.getLocation();
            throw new InvalidInputException(what + " is not valid JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                    + inField(broken));
        }
    }

    /** Empty if {@link #parse} would refuse the text. */
    public static Optional<JsonNode> tryParse(String text) {
        try {
            return Optional.of(parse("it", text));
        } catch (InvalidInputException broken) {
            return Optional.empty();
        }
    }

    /** Makes a name that the sender chose safe to show: short, printable, and with no digits that could be a card number. */
    public static String quoted(String name) {
        String shown = name.length() > 40 ? name.substring(0, 40) + "..." : name;
        return "'" + shown.replaceAll("\\p{C}", "?").replaceAll("\\p{Nd}{4,}", "#") + "'";
    }

    /** The name as it is if it looks like an identifier, and otherwise {@link #quoted}. */
    public static String printable(String name) {
        return name.matches("[\\w/.:-]{1,64}") ? name : quoted(name);
    }

    private static JsonMapper reader(long maxTokens) {
        StreamReadConstraints limits = StreamReadConstraints.builder()
                .maxNestingDepth(MAX_DEPTH)
                .maxNumberLength(100)
                .maxTokenCount(maxTokens)
                .build();
        return Json.dialect(JsonMapper.builder(
                        JsonFactory.builder().streamReadConstraints(limits).build()))
                .build();
    }

    private static String inField(JacksonException broken) {
        return broken.processor() instanceof JsonParser parser && parser.currentName() != null
                ? ", near the field " + quoted(parser.currentName())
                : "";
    }
}
