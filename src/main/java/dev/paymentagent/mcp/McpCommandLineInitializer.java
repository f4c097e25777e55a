package dev.paymentagent.mcp;

import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.web.context.WebApplicationContext;

/** Spring AI would otherwise start its MCP server in the jar's commands too. */
class McpCommandLineInitializer implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        if (!(context instanceof WebApplicationContext)) {
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("mcpOff", Map.of("spring.ai.mcp.server.enabled", false)));
        }
    }
}
