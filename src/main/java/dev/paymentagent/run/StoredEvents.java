package dev.paymentagent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.support.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One commit's events, ready to be stored. They are most of what a payment stores, so a long list is compressed. */
public final class StoredEvents {
    private static final int WORTH_COMPRESSING = 1000;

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
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(json.length / 3);
        try (OutputStream gzip = new GZIPOutputStream(bytes, json.length)) {
            gzip.write(json);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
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
        try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
            return Json.MAPPER.readTree(gzip);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
