package dev.paymentagent.agent.api;

import org.jspecify.annotations.Nullable;

/**
 * One call that a model made.
 *
 * @param id never empty: the adapter supplies one if the server did not
 * @param arguments JSON text exactly as the model wrote it, which may be broken
 * @param opaque JSON of further fields that the server put on the call and wants back, such as a thought signature
 */
public record ToolCall(
        String id, String name, String arguments, @Nullable String opaque) {}
