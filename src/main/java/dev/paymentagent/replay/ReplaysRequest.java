package dev.paymentagent.replay;

import jakarta.validation.constraints.NotEmpty;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

record ReplaysRequest(
        @NotEmpty(message = "must name at least one run") List<String> runIds,
        @Nullable ReplayLevel level,
        @Nullable JsonNode changes) {}
