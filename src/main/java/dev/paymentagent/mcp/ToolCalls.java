package dev.paymentagent.mcp;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.ToolArguments;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.support.metrics.RejectionCounter;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls a tool, and turns every failure into a result that a model can act on. */
final class ToolCalls {

    private static final Logger log = LoggerFactory.getLogger(ToolCalls.class);

    private final McpTools tools;
    private final RejectionCounter rejections;

    ToolCalls(McpTools tools, RejectionCounter rejections) {
        this.tools = tools;
        this.rejections = rejections;
    }

    McpSchema.CallToolResult call(McpSchema.Tool tool, Caller caller, JsonNode arguments) {
        try {
            return checkAndCall(tool, caller, arguments).forClient();
        } catch (DataAccessException | TransactionException failure) {
            rejections.count(ErrorCode.STORAGE_UNAVAILABLE, Transactions.causeOf(failure));
            return Result.problem(ErrorCode.STORAGE_UNAVAILABLE, "The database is unavailable.", Charged.UNKNOWN)
                    .forClient();
        } catch (RuntimeException failure) {
            log.error("The MCP tool {} failed unexpectedly", tool.name(), failure);
            return Result.problem(ErrorCode.INTERNAL_ERROR, "Something went wrong.", Charged.UNKNOWN)
                    .forClient();
        }
    }

    private Result checkAndCall(McpSchema.Tool tool, Caller caller, JsonNode sent) {
        JsonNode arguments = ToolArguments.withoutPlaceholders(sent);
        Map<?, ?> properties = (Map<?, ?>) requireNonNull(tool.inputSchema().get("properties"));
        try {
            JsonFields fields = JsonFields.of(arguments, properties.keySet().toArray(String[]::new));
            return switch (tool.name()) {
                case "process_payment" -> tools.pay(caller, fields, (ObjectNode) arguments);
                case "refund_payment" -> {
                    requireMeantAmount(sent);
                    yield tools.refund(caller, fields, (ObjectNode) arguments);
                }
                case "preview_payment" -> tools.preview(caller, arguments);
                case "get_payment" -> tools.get(caller, fields);
                case "find_payments" -> tools.find(caller, fields);
                case "get_circuits" -> tools.circuits(caller);
                default -> throw new IllegalStateException("No handler for " + tool.name());
            };
        } catch (InvalidInputException invalid) {
            return Result.problem(
                    ErrorCode.INVALID_REQUEST,
                    requireNonNull(invalid.getMessage()),
                    tools.chargedEarlier(caller, arguments));
        } catch (RefusedException refused) {
            return Result.problem(
                    refused.code(), requireNonNull(refused.getMessage()), tools.chargedEarlier(caller, arguments));
        }
    }

    /** Without an amount a refund is of everything, and a model that lost the amount did not mean that. */
    private static void requireMeantAmount(JsonNode sent) {
        if (ToolArguments.isPlaceholder(sent.path("amount"))) {
            throw new InvalidInputException(
                    "amount is empty. Give the amount to refund, or leave the argument out to refund all that is left.");
        }
    }
}
