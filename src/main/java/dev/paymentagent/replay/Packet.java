package dev.paymentagent.replay;

import dev.paymentagent.support.Json;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A run as one file that replays on any machine. Replay reads its policies and events; the rest is for people. */
public final class Packet {
    static final int FORMAT_VERSION = 1;

    /** What the run's row adds to its events. */
    public record Cover(
            @Nullable String parentId,
            String outcome,
            @Nullable String paymentId,
            Instant createdAt) {}

    private record Entry(String ref, String type, String summary) {}

    private Packet() {}

    public static JsonNode of(Recording recording, Cover cover) {
        List<Event> events = recording.events();
        Optional<Event> trigger = Trigger.decisive(events);
        List<Event> before =
                events.subList(0, trigger.map(event -> event.index() + 1).orElse(events.size()));
        Map<String, @Nullable Object> packet = new LinkedHashMap<>();
        packet.put("format_version", FORMAT_VERSION);
        // A record only grows, so the same id is the same content.
        packet.put("replay_id", "replay_" + recording.runId().replaceFirst("^run_", "") + "_" + events.size());
        packet.put("run_id", recording.runId());
        packet.put("parent_id", cover.parentId());
        packet.put("created_at", cover.createdAt());
        packet.put("goal", recording.passes().get(0).task().request().goal());
        packet.put("outcome", cover.outcome());
        packet.put("payment_id", cover.paymentId());
        packet.put("trigger", trigger.flatMap(Trigger::in).orElse(null));
        packet.put("fallback_taken", recording.decision().fallback());
        packet.put("safe_replay_mode", Level.DETERMINISTIC);
        packet.put("state_snapshot_ref", "#/state_snapshot");
        packet.put(
                "context_packet_ref",
                latest(before, "task", "model_call").map(Event::ref).orElse(null));
        packet.put("model_events", entries(events, "model_call", "model_usage", "model_parameters"));
        packet.put(
                "tool_events", entries(events, "tool_call", "payee_lookup", "payment_lookup", "agent_call", "handoff"));
        packet.put(
                "policy_events",
                entries(
                        events,
                        "preflight",
                        "policy_check",
                        "verifier",
                        "brake",
                        "workflow_brake",
                        "fallback",
                        "overruled",
                        "circuit_opened",
                        "circuit_refused"));
        packet.put("side_effects", entries(events, "provider_call", "state_change"));
        packet.put("state_snapshot", beliefs(before));
        packet.put("policies", recording.policies());
        packet.put("events", events.stream().map(Event::json).toList());
        return Json.MAPPER.valueToTree(packet);
    }

    /** @throws InvalidInputException naming the field, if this is not a packet that can be replayed */
    public static Recording read(JsonNode packet) {
        JsonNode version = packet.path("format_version");
        RecordedValueReader.require(
                version.isIntegralNumber() && version.asInt(0) == FORMAT_VERSION,
                "format_version",
                "must be " + FORMAT_VERSION + ", the only packet format that this release reads");
        RecordedValueReader.require(packet.path("run_id").isString(), "run_id", "must be a string");
        RecordedValueReader.require(packet.path("events").isArray(), "events", "must be an array");
        return new Recording(
                packet.get("run_id").asString(),
                packet.get("events").valueStream().toList(),
                packet.path("policies"));
    }

    /** What the run had been told by the end of these events. */
    private static Map<String, @Nullable Object> beliefs(List<Event> events) {
        Map<String, JsonNode> circuits = new TreeMap<>();
        for (Event event : events) {
            if (event.is("circuit_snapshot", "circuit_opened", "circuit_refused")) {
                JsonNode snapshot = event.is("circuit_snapshot")
                        ? event.at("answer")
                        : event.json().path("data");
                circuits.put(snapshot.path("name").asString(""), snapshot);
            }
        }
        Map<String, @Nullable Object> beliefs = new LinkedHashMap<>();
        beliefs.put(
                "policy_id",
                latest(events, "task").map(event -> event.at("policy_id")).orElse(null));
        beliefs.put(
                "reading",
                latest(events, "reading")
                        .map(event -> event.json().path("data"))
                        .orElse(null));
        beliefs.put("circuits", circuits);
        beliefs.put(
                "disabled_tools",
                latest(events, "tools_lookup")
                        .map(event -> event.at("answer/disabled"))
                        .orElse(null));
        beliefs.put(
                "spent_today",
                latest(events, "allowance_lookup")
                        .map(event -> event.at("answer/spent_today"))
                        .orElse(null));
        beliefs.put(
                "model_calls",
                events.stream().filter(event -> event.is("model_call")).count());
        return beliefs;
    }

    private static Optional<Event> latest(List<Event> events, String... types) {
        return events.stream().filter(event -> event.is(types)).reduce((earlier, later) -> later);
    }

    private static List<Entry> entries(List<Event> events, String... types) {
        return events.stream()
                .filter(event -> event.is(types))
                .map(event -> new Entry(event.ref(), event.type(), RunTrace.sentence(event)))
                .toList();
    }
}
