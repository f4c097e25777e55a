package dev.paymentagent.json;

import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Parses JSON from another service. Numbers stay exact, and a repeated field is an error. */
public final class ForeignJson {

    private ForeignJson() {}

    /** Returns the missing node for invalid JSON. A parser's exception would quote the text, and could reach a log. */
    public static JsonNode read(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (JacksonException | NumberFormatException unreadable) {
            return MissingNode.getInstance();
        }
    }
}
