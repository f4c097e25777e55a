package dev.paymentagent.mcp;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.RequestBodies;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import org.springframework.ai.mcp.server.webmvc.transport.WebMvcStatelessServerTransport;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.servlet.function.EntityResponse;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads each message before Spring AI's transport, which would accept a body of any size and turn its numbers into doubles.
 * The caller and a tool's exact arguments are passed on in the transport context, each under its class's name.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "spring.ai.mcp.server.enabled", matchIfMissing = true)
class McpRoute {

    private static final String PATH = "/mcp";

    private static final Map<String, Class<?>> REQUIRED_PARAMS =
            Map.of("initialize", McpSchema.InitializeRequest.class, "tools/call", McpSchema.CallToolRequest.class);

    @Bean
    WebMvcStatelessServerTransport mcpTransport(@Qualifier("mcpServerJsonMapper") JsonMapper mapper) {
        return WebMvcStatelessServerTransport.builder()
                .messageEndpoint(PATH)
                .jsonMapper(new JacksonMcpJsonMapper(mapper))
                .contextExtractor(request -> McpTransportContext.create(Map.copyOf(request.attributes())))
                .build();
    }

    /** This bean replaces Spring AI's own, which has the same name. */
    @Bean
    RouterFunction<ServerResponse> webMvcStatelessServerRouterFunction(WebMvcStatelessServerTransport transport) {
        return transport.getRouterFunction().filter((request, next) -> {
            if (!request.method().equals(HttpMethod.POST)) {
                throw new HttpRequestMethodNotSupportedException(
                        request.method().name(), List.of("POST"));
            }
            return post(request, next, transport.protocolVersions());
        });
    }

    private static ServerResponse post(
            ServerRequest request, HandlerFunction<ServerResponse> next, List<String> versions) throws Exception {
        JsonNode message = RequestBodies.jsonWithDocument(
                new ServletServerHttpRequest(request.servletRequest()), "/params/arguments/document");
        if (!message.path("method").isString()) {
            throw new InvalidInputException("the body must be one JSON-RPC request or notification");
        }
        String version = request.headers().firstHeader("MCP-Protocol-Version");
        if (version != null
                && !versions.contains(version)
                && !message.path("method").asString().equals("initialize")) {
            throw new InvalidInputException("MCP-Protocol-Version must be one of " + String.join(", ", versions));
        }
        JsonNode arguments = message.path("params") instanceof ObjectNode params ? params.remove("arguments") : null;
        checkParams(message);
        Caller caller = (Caller)
                requireNonNull(requireNonNull(SecurityContextHolder.getContext().getAuthentication())
                        .getPrincipal());
        ServerResponse response = next.handle(ServerRequest.from(request)
                .headers(headers -> headers.setContentType(MediaType.APPLICATION_JSON))
                .attribute(Caller.class.getName(), caller)
                .attribute(
                        JsonNode.class.getName(),
                        arguments == null || arguments.isNull() ? Json.MAPPER.createObjectNode() : arguments)
                .body(Json.MAPPER.writeValueAsBytes(message))
                .build());
        // The transport's own error bodies are serialised exceptions, with their stack traces.
        if (response.statusCode().is4xxClientError()) {
            throw new InvalidInputException(
                    "send a JSON-RPC 2.0 message, with Accept: application/json, text/event-stream");
        }
        if (response.statusCode().isError()) {
            throw new RefusedException(
                    ErrorCode.INTERNAL_ERROR,
                    "The message was not handled. Repeating it with the same idempotency_key is safe.");
        }
        // The server has one list of tools for everyone, so it is fitted to the caller here.
        if (message.path("method").asString().equals("tools/list") && response instanceof EntityResponse<?> reply) {

            JsonNode list = Json.MAPPER.readTree(reply.entity().toString());
            if (list.at("/result/tools") instanceof ArrayNode tools) {
                ToolList.fit(tools, caller);
            }
            return ServerResponse.from(response).body(Json.write(list));
        }
        return response;
    }

    /** The server would report these as faults of its own, quoting the message and naming its classes. */
    private static void checkParams(JsonNode message) {
        Class<?> shape = REQUIRED_PARAMS.get(message.path("method").asString());
        JsonNode params = message.path("params");
        if (!params.isObject() && (shape != null || message.hasNonNull("params"))) {
            throw new InvalidInputException("params must be a JSON object");
        }
        try {
            if (shape != null) {
                JsonMapper.shared().treeToValue(params, shape);
            }
        } catch (JacksonException misshapen) {
            throw new InvalidInputException("params does not have the shape that MCP gives this method");
        }
    }
}
