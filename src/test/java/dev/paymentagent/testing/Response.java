package dev.paymentagent.testing;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.json.Json;
import java.net.http.HttpHeaders;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** An HTTP response, with its body read as JSON. */
public record Response(int status, HttpHeaders headers, String body) {

    public JsonNode json() {
        return Json.MAPPER.readTree(body);
    }

    /** The text at a JSON pointer without its leading slash, such as {@code fallback/name}; null if there is none. */
    public String at(String path) {
        JsonNode node = json().at("/" + path);
        return node.isMissingNode() || node.isNull() ? null : node.asString();
    }

    public String header(String name) {
        return headers.firstValue(name).orElse(null);
    }

    /** The HTTP status, the status or code, and {@code charged}, such as "201 succeeded yes". */
    public String summary() {
        return status + " " + at(status < 400 ? "status" : "code") + " " + at("charged");
    }

    /** Each brake that fired, as "name action". */
    public List<String> brakes() {
        return json().path("breakers")
                .valueStream()
                .map(trip ->
                        trip.path("name").asString() + " " + trip.path("action").asString())
                .toList();
    }

    /** Each choice's order, such as "charge 5.00 USD dana". */
    public List<String> choices() {
        return json().path("choices")
                .valueStream()
                .map(choice -> choice.path("order")
                        .valueStream()
                        .filter(JsonNode::isString)
                        .map(JsonNode::asString)
                        .collect(joining(" ")))
                .toList();
    }

    public List<String> missing() {
        return json().path("missing").valueStream().map(JsonNode::asString).toList();
    }
}
