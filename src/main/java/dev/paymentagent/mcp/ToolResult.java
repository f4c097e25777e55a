package dev.paymentagent.mcp;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.web.ApiProblem;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a tool returns: the record that REST would send.
 *
 * @param replayed whether the idempotency key was already known. Null for a tool that does not say
 */
record ToolResult(Object response, @Nullable Boolean replayed) {

    static ToolResult of(Object response) {
        return new ToolResult(response, null);
    }

    static ToolResult problem(ErrorCode code, String detail, Charged charged) {
        return of(new ApiProblem(code, detail, charged));
    }

    CallToolResult toCallToolResult() {
        ObjectNode json = Json.MAPPER.valueToTree(response);
        if (replayed != null) {
            json.put("replayed", replayed);
        }
        Advice.after(json).ifPresent(advice -> json.put("advice", advice));
        return CallToolResult.builder()
                .addTextContent(Json.write(json))
                .structuredContent(json)
                .isError(response instanceof ApiProblem)
                .build();
    }
}
