package dev.paymentagent.agent;

import dev.paymentagent.caller.Tool;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;

/** Describes a tool to Spring AI. It cannot be run, so no Spring AI setting can make a model call pay. */
record ToolOffer(Tool tool) implements ToolCallback {

    @Override
    public ToolDefinition getToolDefinition() {
        return ToolDefinition.builder()
                .name(tool.toolName())
                .description(tool.description())
                .inputSchema(tool.schema())
                .build();
    }

    @Override
    public String call(String arguments) {
        throw new IllegalStateException("The model only proposes: tools are never run inside a model call");
    }
}
