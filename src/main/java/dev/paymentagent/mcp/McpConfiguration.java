package dev.paymentagent.mcp;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.json.Json;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.springframework.ai.mcp.customizer.McpStatelessSyncServerCustomizer;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/**
 * Registers the tools that mcp-tools.json describes. Spring AI could derive the schemas from annotated methods, but it would then
 * bind the arguments too, after it has rounded their numbers.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "spring.ai.mcp.server.enabled", matchIfMissing = true)
class McpConfiguration {

    @Bean
    McpStatelessSyncServerCustomizer mcpToolSpecifications(ToolCallHandler handler) throws IOException {
        List<SyncToolSpecification> tools = Arrays.stream(definitions())
                .map(tool -> new SyncToolSpecification(
                        tool,
                        (context, request) -> handler.call(
                                        tool, (Caller) context.get(Caller.class.getName()), (JsonNode)
                                                context.get(JsonNode.class.getName()))
                                .toCallToolResult()))
                .toList();
        return server -> server.tools(tools)
                // A tool runs on the request's own thread, so that a client that hangs up cannot interrupt a payment.
                .immediateExecution(true)
                // Arguments are checked as REST checks them, with refusals that say whether money moved.
                .validateToolInputs(false)
                .jsonSchemaValidator((schema, value) -> {
                    throw new IllegalStateException("No schema validator is loaded, since no tool needs one");
                });
    }

    private static McpSchema.Tool[] definitions() throws IOException {
        try (InputStream json = new ClassPathResource("mcp-tools.json").getInputStream()) {
            return Json.MAPPER.readValue(json, McpSchema.Tool[].class);
        }
    }
}
