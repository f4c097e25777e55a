package dev.paymentagent.replay;

import static dev.paymentagent.replay.RecordedValues.require;

import dev.paymentagent.decision.Fallback;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A run as one file that replays on any machine. A replay reads only {@code policies} and {@code events}. The other
 * fields summarize them for people, and each {@code ref} is a JSON Pointer into the packet.
 */
public record Packet(
        int formatVersion,
        String replayId,
        String runId,
        @Nullable String parentId,
        Instant createdAt,
        String goal,
        String outcome,
        @Nullable String paymentId,
        @Nullable Trigger trigger,
        @Nullable Fallback fallbackTaken,
        ReplayLevel safeReplayMode,
        String stateSnapshotRef,
        @Nullable String contextPacketRef,
        List<EventSummary> modelEvents,
        List<EventSummary> toolEvents,
        List<EventSummary> policyEvents,
        List<EventSummary> sideEffects,
        StateSnapshot stateSnapshot,
        JsonNode policies,
        List<JsonNode> events) {

    private static final int FORMAT_VERSION = 1;

    /** The facts about a run that are in its row and not in its events. */
    public record RunRow(
            @Nullable String parentId,
            String outcome,
            @Nullable String paymentId,
            Instant createdAt) {}

    public record EventSummary(String ref, String type, String summary) {}

    /** What the run knew when its trigger fired. */
    public record StateSnapshot(
            @Schema(implementation = String.class) @Nullable JsonNode policyId,
            @Nullable JsonNode reading,
            Map<String, JsonNode> circuits,
            @Schema(implementation = Object.class) @Nullable JsonNode disabledTools,

            @Schema(implementation = BigDecimal.class) @Nullable
            JsonNode spentToday,

            long modelCalls) {}

    public static Packet of(Recording recording, RunRow row) {
        List<RecordedEvent> events = recording.events();
        Optional<RecordedEvent> trigger = Trigger.decisive(events);
        List<RecordedEvent> untilTrigger =
                events.subList(0, trigger.map(event -> event.index() + 1).orElse(events.size()));
        return new Packet(
                FORMAT_VERSION,
                // Events are only ever added, so two packets with the same id have the same events.
                "replay_" + recording.runId().replaceFirst("^run_", "") + "_" + events.size(),
                recording.runId(),
                row.parentId(),
                row.createdAt(),
                recording.decisions().get(0).task().request().goal(),
                row.outcome(),
                row.paymentId(),
                trigger.flatMap(Trigger::in).orElse(null),
                recording.lastDecision().fallback(),
                ReplayLevel.DETERMINISTIC,
                "#/state_snapshot",
                latest(untilTrigger, "task", "model_call")
                        .map(RecordedEvent::ref)
                        .orElse(null),
                summaries(events, "model_call", "model_usage", "model_parameters"),
                summaries(events, "tool_call", "payee_lookup", "payment_lookup", "agent_call", "handoff"),
                summaries(
                        events,
                        "preflight",
                        "policy_check",
                        "verifier",
                        "brake",
                        "workflow_brake",
                        "fallback",
                        "overruled",
                        "circuit_opened",
                        "circuit_refused"),
                summaries(events, "provider_call", "state_change"),
                snapshot(untilTrigger),
                recording.policies(),
                events.stream().map(RecordedEvent::json).toList());
    }

    /** @throws InvalidInputException naming the field, if this is not a packet that can be replayed */
    public static Recording read(JsonNode packet) {
        JsonNode version = packet.path("format_version");
        require(
                version.isIntegralNumber() && version.asInt(0) == FORMAT_VERSION,
                "format_version",
                "must be " + FORMAT_VERSION + ", the only packet format that this release reads");
        require(packet.path("run_id").isString(), "run_id", "must be a string");
        require(packet.path("events").isArray(), "events", "must be an array");
        return Recording.read(packet.get("run_id").asString(), packet.get("events"), packet.path("policies"));
    }

    private static StateSnapshot snapshot(List<RecordedEvent> events) {
        Map<String, JsonNode> circuits = new TreeMap<>();
        for (RecordedEvent event : events) {
            if (event.is("circuit_snapshot", "circuit_opened", "circuit_refused")) {
                JsonNode circuit = event.is("circuit_snapshot") ? event.at("answer") : event.data();
                circuits.put(circuit.path("name").asString(""), circuit);
            }
        }
        return new StateSnapshot(
                latest(events, "task").map(event -> event.at("policy_id")).orElse(null),
                latest(events, "reading").map(RecordedEvent::data).orElse(null),
                circuits,
                latest(events, "tools_lookup")
                        .map(event -> event.at("answer/disabled"))
                        .orElse(null),
                latest(events, "allowance_lookup")
                        .map(event -> event.at("answer/spent_today"))
                        .orElse(null),
                events.stream().filter(event -> event.is("model_call")).count());
    }

    private static Optional<RecordedEvent> latest(List<RecordedEvent> events, String... types) {
        return events.stream().filter(event -> event.is(types)).reduce((earlier, later) -> later);
    }

    private static List<EventSummary> summaries(List<RecordedEvent> events, String... types) {
        return events.stream()
                .filter(event -> event.is(types))
                .map(event -> new EventSummary(event.ref(), event.type(), RunTrace.sentence(event)))
                .toList();
    }
}
