package dev.paymentagent.support.web;

import dev.paymentagent.support.Json;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
// BRIDGE: return a record

public final class Responses {
    private Responses() {}

    public static ResponseEntity<byte[]> ok(Object body) {
        return json(ResponseEntity.ok(), MediaType.APPLICATION_JSON, body);
    }

    public static ResponseEntity<byte[]> json(ResponseEntity.BodyBuilder response, MediaType type, Object body) {
        return response.contentType(type).body(Json.MAPPER.writeValueAsBytes(body));
    }
}
