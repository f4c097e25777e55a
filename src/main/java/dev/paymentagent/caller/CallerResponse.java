package dev.paymentagent.caller;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A caller with the limits that are in force.
 *
 * @param keys those that were made through the API. A key itself is never shown again
 * @param warnings about a caller that was just saved
 */
record CallerResponse(
        String name,
        Caller.Source source,
        Caller.Status status,
        @Nullable Suspension suspension,
        @JsonUnwrapped CallerDefinition definition,
        List<KeySummary> keys,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {

    record KeySummary(String id, Instant createdAt) {
        static KeySummary of(ApiKey key) {
            return new KeySummary(key.id(), key.createdAt());
        }
    }

    /** The only reply that holds the key. */
    record NewKey(String id, String key, Instant createdAt) {
        @Override
        public String toString() {
            return "NewKey[id=" + id + "]";
        }
    }
}
