package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.caller.ToolCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An earlier turn of the same run, as the model is shown it.
 *
 * @param results one for each call, in order. A turn with no calls has one correction, sent as a user message
 * @param reasoning what the model thought before this turn, to be sent back with it
 */
public record Exchange(
        String text,
        List<ToolCall> calls,
        List<String> results,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String reasoning) {}
