package dev.paymentagent.support.http;

import dev.paymentagent.support.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** JSON that another service wrote. Numbers stay exact, and a repeated field makes it unreadable. */
public final class ForeignJson {

    private ForeignJson() {}

    /** The missing node if the text is not JSON, so that no parser's message can carry the text into a log. */
    public static JsonNode read(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (JacksonException | NumberFormatException unreadable) {
            return MissingNode.getInstance();
        }
    }
}
