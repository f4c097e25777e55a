package dev.paymentagent.caller;

import org.jspecify.annotations.Nullable;

/**
 * One call that a model made.
 *
 * @param id never empty. The client makes one up if the server sent none
 * @param arguments JSON text exactly as the model wrote it, which may be broken
 * @param opaque JSON of extra fields that the server expects back on the next turn, such as a thought signature
 */
public record ToolCall(
        String id, String name, String arguments, @Nullable String opaque) {

    public boolean is(Tool tool) {
        return name.equals(tool.toolName());
    }

    public boolean movesMoney() {
        return is(Tool.PROCESS_PAYMENT) || is(Tool.REFUND_PAYMENT);
    }
}
