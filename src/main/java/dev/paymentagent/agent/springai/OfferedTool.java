package dev.paymentagent.agent.springai;

import dev.paymentagent.agent.api.Tool;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;

/** A tool as Spring AI describes it to the model. It has no body, so no setting of Spring AI can make it pay. */
final class OfferedTool implements ToolCallback {

    private static final Map<Tool, ToolCallback> BY_TOOL =
            Arrays.stream(Tool.values()).collect(Collectors.toUnmodifiableMap(tool -> tool, OfferedTool::new));

    private final ToolDefinition definition;

    private OfferedTool(Tool tool) {
        this.definition = ToolDefinition.builder()
                .name(tool.toolName())
                .description(tool.description())
                .inputSchema(tool.schema())
                .build();
    }

    static List<ToolCallback> of(List<Tool> tools) {
        return tools.stream().map(BY_TOOL::get).toList();
    }

    @Override
    public ToolDefinition getToolDefinition() {
        return definition;
    }

    @Override
    public String call(String arguments) {
        throw new IllegalStateException("The model only proposes: tools are never run inside a model call");
    }
}
