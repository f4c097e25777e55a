package dev.paymentagent.replay;

import dev.paymentagent.agent.api.RunEvent;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;

/** A run event as it was stored. {@code index} is its place in the run's record. */
record Event(int index, String type, long elapsedMs, JsonNode json) {
    static Event read(int index, JsonNode json) {
        String path = "events[" + index + "]";
        RecordedValueReader.require(json.path("type").isString(), path + ".type", "must be a string");
        RecordedValueReader.require(
                json.path("version").isIntegralNumber() && json.get("version").asInt(0) == RunEvent.VERSION,
                path + ".version",
                "must be " + RunEvent.VERSION + ", the only version that this release reads");
        JsonNode elapsed = json.path("elapsed_ms");
        RecordedValueReader.require(
                elapsed.isIntegralNumber() && elapsed.canConvertToInt() && elapsed.intValue() >= 0,
                path + ".elapsed_ms",
                "must be a whole number of milliseconds");
        return new Event(index, json.get("type").asString(), elapsed.intValue(), json);
    }

    boolean is(String... types) {
        return Arrays.asList(types).contains(type);
    }

    boolean isBrake() {
        return is("brake", "workflow_brake");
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
        return RecordedValueReader.read(path(), json.path("data"), shape);
    }

    <T> T as(String field, Class<T> shape) {
        return RecordedValueReader.read(path() + "." + field, at(field), shape);
    }

    String path() {
        return "events[" + index + "].data";
    }

    /** A JSON Pointer to this event in a packet. */
    String ref() {
        return "#/events/" + index;
    }
}
