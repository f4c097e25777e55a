package dev.paymentagent.mcp;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.caller.Tool;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Fits the list of tools to one caller's powers. The powers themselves are checked as they are for REST. */
final class ToolList {

    private static final List<String> PAYER = List.of("customer", "payment_method", "payment_method_type", "mandate");

    private ToolList() {}

    /** The arguments that this caller is neither shown nor allowed to send. */
    static List<String> withheldFrom(Caller caller, String tool) {
        return caller.powers().namePayer() || tool.equals("find_charges") ? List.of() : PAYER;
    }

    static void fit(ArrayNode tools, Caller caller) {
        Powers powers = caller.powers();
        tools.removeIf(tool -> !isUsable(tool.path("name").asString(), powers));
        for (JsonNode tool : tools) {
            ObjectNode arguments = tool.withObject("/inputSchema/properties")
                    .remove(withheldFrom(caller, tool.path("name").asString()));
            if (!powers.instructions()) {
                arguments.remove(List.of("instruction", "document", "text"));
            }
        }
    }

    private static boolean isUsable(String tool, Powers powers) {
        return switch (tool) {
            case "process_payment", "preview_payment" -> powers.mayUse(Tool.PROCESS_PAYMENT);
            case "refund_payment" -> powers.mayUse(Tool.REFUND_PAYMENT);
            case "find_charges" -> powers.mayUse(Tool.FIND_CHARGES);
            case "find_payments" -> powers.mayUse(Tool.FIND_PAYMENTS);
            case "answer_question", "withdraw_payment" ->
                powers.mayUse(Tool.PROCESS_PAYMENT) || powers.mayUse(Tool.REFUND_PAYMENT);
            default -> true;
        };
    }
}
