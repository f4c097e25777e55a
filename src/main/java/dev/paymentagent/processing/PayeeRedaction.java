package dev.paymentagent.processing;

import dev.paymentagent.caller.PayeeScope;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A run's record holds each payee that its text named. This hides all but the id and the name of any that the reader may not see. */
final class PayeeRedaction {

    private PayeeRedaction() {}

    static JsonNode apply(JsonNode event, PayeeScope visible) {
        if (visible.isAll()) {
            return event;
        }
        JsonNode copy = event.deepCopy();
        for (JsonNode payee : copy.findParents("account")) {
            if (!visible.includes(payee.path("id").asString())) {
                ((ObjectNode) payee)
                        .remove(List.of(
                                "account",
                                "bank_account",
                                "aliases",
                                "identifiers",
                                "on_behalf_of",
                                "application_fee"));
            }
        }
        return copy;
    }
}
