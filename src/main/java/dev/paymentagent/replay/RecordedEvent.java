package dev.paymentagent.replay;

import static dev.paymentagent.replay.RecordedValues.require;

import dev.paymentagent.payment.RunEvent;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;

/** A run event as it was stored. {@code index} is its position among the run's events. */
record RecordedEvent(int index, String type, long elapsedMs, JsonNode json) {
    static RecordedEvent read(int index, JsonNode json) {
        String path = "events[" + index + "]";
        require(json.path("type").isString(), path + ".type", "must be a string");
        require(
                json.path("version").isIntegralNumber() && json.get("version").asInt(0) == RunEvent.VERSION,
                path + ".version",
                "must be " + RunEvent.VERSION + ", the only version that this release reads");
        JsonNode elapsed = json.path("elapsed_ms");
        require(
                elapsed.isIntegralNumber() && elapsed.canConvertToInt() && elapsed.intValue() >= 0,
                path + ".elapsed_ms",
                "must be a whole number of milliseconds");
        return new RecordedEvent(index, json.get("type").asString(), elapsed.intValue(), json);
    }

    boolean is(String... types) {
        return Arrays.asList(types).contains(type);
    }

    boolean isBrake() {
        return is("brake", "workflow_brake");
    }

    JsonNode data() {
        return json.path("data");
    }

    /** The part of the data at a path such as {@code answer/state}. */
    JsonNode at(String path) {
        return json.at("/data/" + path);
    }

    /** Empty if there is no plain value at the path. */
    String text(String path) {
        JsonNode node = at(path);
        return node.isValueNode() && !node.isNull() ? node.asString() : "";
    }

    <T> T as(Class<T> shape) {
        return RecordedValues.BINDER.bind(path(), data(), shape);
    }

    <T> T as(String field, Class<T> shape) {
        return RecordedValues.BINDER.bind(path() + "." + field, at(field), shape);
    }

    private String path() {
        return "events[" + index + "].data";
    }

    /** A JSON Pointer to this event in a packet. */
    String ref() {
        return "#/events/" + index;
    }
}
