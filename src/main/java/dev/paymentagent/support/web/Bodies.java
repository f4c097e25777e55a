package dev.paymentagent.support.web;

import dev.paymentagent.support.Json;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.server.ServletServerHttpRequest;
// BRIDGE: take a @RequestBody record
import tools.jackson.databind.JsonNode;

public final class Bodies {
    private Bodies() {}

    public static JsonNode json(HttpServletRequest request) {
        return RequestBodies.json(new ServletServerHttpRequest(request));
    }

    public static JsonNode optionalJson(HttpServletRequest request) {
        return request.getContentLengthLong() <= 0 && request.getHeader("Transfer-Encoding") == null
                ? Json.MAPPER.createObjectNode()
                : json(request);
    }
}
