package dev.paymentagent.mcp;

import dev.paymentagent.caller.Caller;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The arguments that name a payer. Only a caller with the power {@code name_payer} is offered them. */
final class PayerArguments {

    private static final Set<String> TOOLS = Set.of("process_payment", "preview_payment");
    private static final Map<String, String> DESCRIPTIONS = new TreeMap<>(Map.of(
            "customer", "The provider's id of the customer to charge. Send it with payment_method.",
            "payment_method", "The provider's id of that customer's saved payment method. Never a card number.",
            "payment_method_type", "Such as card, us_bank_account or sepa_debit.",
            "mandate", "The id of the customer's mandate for a bank debit."));

    private PayerArguments() {}

    static Set<String> of(Caller caller, String tool) {
        return caller.powers().namePayer() && TOOLS.contains(tool) ? DESCRIPTIONS.keySet() : Set.of();
    }

    /** Adds the arguments to a tool's definition, if it takes a payer. */
    static void addTo(JsonNode tool) {
        if (TOOLS.contains(tool.path("name").asString())) {
            ObjectNode properties = tool.withObject("/inputSchema/properties");
            DESCRIPTIONS.forEach((name, description) ->
                    properties.putObject(name).put("type", "string").put("description", description));
        }
    }
}
