package dev.paymentagent.mcp;

import dev.paymentagent.payment.Charged;
import dev.paymentagent.processing.Documents;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Json;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import tools.jackson.databind.node.ObjectNode;

/** What a tool returns: the document that REST would send. */
record Result(Object document, boolean isError) {

    private static final String NOT_FINAL =
            "The outcome is not final. Do not pay again under a new idempotency_key or in any"
                    + " other way. Check with get_payment, or repeat this call with the same idempotency_key.";

    private static final String NOT_RETRYABLE =
            "Repeating this call will not help. An earlier call may have paid, so check with get_payment before you pay again in any way.";

    static Result of(Object document) {
        return new Result(document, false);
    }

    static Result problem(ErrorCode code, String detail, Charged charged) {
        return new Result(Documents.problem(PaymentResult.problem(code, detail, charged)), true);
    }

    CallToolResult forClient() {
        ObjectNode json = Json.MAPPER.valueToTree(document);
        if (!json.path("final").asBoolean(true)) {
            json.put("advice", json.path("retryable").asBoolean(true) ? NOT_FINAL : NOT_RETRYABLE);
        }
        return CallToolResult.builder()
                .addTextContent(Json.write(json))
                .structuredContent(json)
                .isError(isError)
                .build();
    }
}
