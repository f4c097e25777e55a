package dev.paymentagent.replay;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** With no level, a replay is counterfactual if there are changes, and deterministic if there are none. */
record ReplayRequest(@Nullable ReplayLevel level, @Nullable JsonNode changes) {}
