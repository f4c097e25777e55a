package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.json.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One entry in the history of a run or a workflow. The shape of {@code data} depends on the type and the version. */
public record EventResponse(
        int version,
        String type,
        Instant at,
        @JsonInclude(NON_NULL) @Nullable Long elapsedMs,
        JsonNode data) {

    public static EventResponse of(JsonNode stored) {
        return Json.MAPPER.treeToValue(stored, EventResponse.class);
    }
}
