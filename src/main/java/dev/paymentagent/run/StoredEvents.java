package dev.paymentagent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.json.Json;
import dev.paymentagent.language.SearchText;
import dev.paymentagent.payment.RunEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/** One commit's events, ready to be stored. They are most of what a payment stores, so a long list is compressed. */
public final class StoredEvents {
    private static final int WORTH_COMPRESSING = 1000;

    /**
     * The compressed form is zlib with this preset dictionary, which holds the words that most runs share. Never change it,
     * because stored events cannot be read without it.
     */
    private static final byte[] DICTIONARY = readDictionary();

    final String json;
    final byte @Nullable [] compressed;

    private StoredEvents(String json, byte @Nullable [] compressed) {
        this.json = json;
        this.compressed = compressed;
    }

    public static StoredEvents of(List<RunEvent> events) {
        byte[] json = Json.MAPPER.writeValueAsBytes(events);
        if (json.length < WORTH_COMPRESSING) {
            return new StoredEvents(new String(json, UTF_8), null);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Deflater deflater = new Deflater();
        deflater.setDictionary(DICTIONARY);
        try (OutputStream zlib = new DeflaterOutputStream(bytes, deflater)) {
            zlib.write(json);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        } finally {
            deflater.end();
        }
        return new StoredEvents("", bytes.toByteArray());
    }

    /** Reads a row of {@code run_events}. */
    public static StoredEvents in(ResultSet row) throws SQLException {
        return new StoredEvents(row.getString("events"), row.getBytes("compressed"));
    }

    public JsonNode read() {
        if (compressed == null) {
            return Json.MAPPER.readTree(json);
        }
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(compressed);
            // This reads only the header. The dictionary is then checked against the checksum in it.
            inflater.inflate(new byte[1]);
            inflater.setDictionary(DICTIONARY);
            return Json.MAPPER.readTree(new InflaterInputStream(InputStream.nullInputStream(), inflater));
        } catch (DataFormatException damaged) {
            throw new IllegalStateException("A run's stored events are damaged.", damaged);
        } finally {
            inflater.end();
        }
    }

    private static byte[] readDictionary() {
        try {
            return new ClassPathResource("run-events.dictionary", StoredEvents.class.getClassLoader())
                    .getContentAsByteArray();
        } catch (IOException missing) {
            throw new UncheckedIOException(missing);
        }
    }

    /** The labels of the request, which a run's first event holds. */
    public static @Nullable String searchTextOf(JsonNode events) {
        return SearchText.of(Stream.of("/reference", "/details/invoice_number", "/details/memo")
                .map(events.at("/0/data/request")::at)
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .toArray(String[]::new));
    }
}
