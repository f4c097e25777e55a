package dev.paymentagent.replay;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Task;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Describes each event of a run in one sentence. */
final class RunTrace {
    private RunTrace() {}

    static List<String> of(Recording recording) {
        return recording.events().stream()
                .filter(event -> !event.is("preflight", "model_usage", "model_parameters"))
                .map(RunTrace::sentence)
                .toList();
    }

    static String sentence(RecordedEvent event) {
        return Trigger.in(event)
                .map(fired -> event.isBrake()
                        ? "The brake %s fired with action %s (observed %s, threshold %s): %s"
                                .formatted(
                                        fired.breaker(),
                                        event.text("action"),
                                        fired.observed(),
                                        fired.threshold(),
                                        fired.reason())
                        : fired.reason())
                .orElseGet(() -> step(event));
    }

    private static String step(RecordedEvent event) {
        return switch (event.type()) {
            case "task" -> task(event.as(Task.class));
            case "reading" ->
                event.text("doubt").isEmpty()
                        ? fill(event, "The grammar read the text as one %s.", "kind")
                        : fill(event, "The grammar did not read the text as one order (%s).", "doubt");
            case "circuit_snapshot" -> fill(event, "The circuit %s was %s.", "answer/name", "answer/state");
            case "preflight" -> fill(event, "The pre-flight check of %s said %s.", "service", "action");
            case "tools_lookup" -> "Tools switched off: " + list(event, "answer/disabled", "") + ".";
            case "payee_lookup" -> "The payee directory matched: " + list(event, "answer/matches", "/id") + ".";
            case "payment_lookup" ->
                event.text("answer/failed").equals("true")
                        ? "The ledger could not be read."
                        : "The ledger matched: " + list(event, "answer/matches", "/id") + ".";
            case "directory_lookup" ->
                event.text("answer/exists").equals("true") ? "The caller had payees." : "The caller had no payees.";
            case "document_lookup" ->
                "The document held these of the model's values: " + list(event, "answer/found", "") + ".";
            case "totals_lookup" ->
                "The ledger added up the payments in: " + list(event, "answer/sums", "/currency") + ".";
            case "trusted" ->
                fill(event, "The caller trusts the model, and the text supports its reading: \"%s\".", "evidence");
            case "reference_lookup" ->
                event.text("answer/run_id").isEmpty()
                        ? "The reference was free."
                        : fill(event, "The reference belonged to %s.", "answer/run_id");
            case "allowance_lookup" ->
                fill(event, "The caller had spent %s %s that day.", "answer/spent_today", "question/money/currency");
            case "score_lookup" ->
                event.text("answer/score").isEmpty()
                        ? "No earlier risk score was known."
                        : fill(event, "The last known risk score was %s.", "answer/score");
            case "model_call" -> modelCall(event);
            case "model_usage" -> fill(event, "The call cost %s tokens and %s USD.", "spent/tokens", "spent/cost_usd");
            case "model_parameters" ->
                fill(event, "Calls to %s were made with ", "circuit") + event.at("parameters") + ".";
            case "tool_call" -> fill(event, "The call %s %s was answered: %s", "tool", "arguments", "result");
            case "policy_check" ->
                fill(event, "The %s of %s %s", "intent/kind", "intent/money/amount", "intent/money/currency")
                        + (event.text("within_limits").equals("true") ? " was within the limits." : " broke a limit.");
            case "agent_call" -> fill(event, "Asking the agent %s ended in %s.", "question/agent", "answer/verdict");
            case "handoff" -> fill(event, "The agent %s referred the payment to %s.", "from", "to");
            case "verifier" -> fill(event, "The pre-flight verifier's result was %s.", "result");
            case "fallback" -> fill(event, "The fallback %s was taken (%s): %s", "name", "cause", "message");
            case "decision" -> fill(event, "The decision was %s: %s", "ruling/outcome", "ruling/message");
            default -> afterDeciding(event);
        };
    }

    private static String afterDeciding(RecordedEvent event) {
        return switch (event.type()) {
            case "overruled" -> fill(event, "The commit overruled that decision: %s", "message");
            case "provider_call" ->
                fill(event, "The provider's answer on %s (%s) was %s", "payment_id", "call", "answer/kind")
                        + (event.text("answer/code").isEmpty() ? "." : fill(event, " (%s).", "answer/code"));
            case "state_change" -> fill(event, "Payment %s went from %s to %s.", "payment_id", "from", "to");
            case "answered" -> fill(event, "It was answered by %s, in run %s.", "by", "run_id");
            case "flagged" -> fill(event, "The payment was flagged for an operator: %s", "why");
            default ->
                event.text("by").isEmpty()
                        ? "The record notes " + event.type() + "."
                        : "It was " + event.type() + " by " + event.text("by") + ".";
        };
    }

    private static String task(Task task) {
        AgentRequest request = task.request();
        if (request.command() instanceof AgentRequest.Reply reply) {
            return "%s answered run %s: \"%s\"".formatted(request.caller(), reply.runId(), request.goal());
        }
        return "%s asked%s: \"%s\"".formatted(request.caller(), task.preview() ? " for a preview" : "", request.goal());
    }

    private static String modelCall(RecordedEvent event) {
        String model = fill(event, "The model %s (prompt %s)", "question/model", "question/prompt_version");
        if (event.at("answer/failure").isObject()) {
            return model + fill(event, " gave no answer (%s): %s", "answer/failure/cause", "answer/failure/detail");
        }
        return event.at("answer/calls").isEmpty()
                ? model + " answered in words, and called no tool."
                : model + " called " + list(event, "answer/calls", "/name") + ".";
    }

    private static String list(RecordedEvent event, String array, String field) {
        int size = event.at(array).size();
        return size == 0
                ? "none"
                : IntStream.range(0, size)
                        .mapToObj(i -> event.text(array + "/" + i + field))
                        .collect(joining(", "));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The arguments are paths to the values, not the values.
    private static String fill(RecordedEvent event, String pattern, String... paths) {
        return pattern.formatted(Arrays.stream(paths).map(event::text).toArray());
    }
}
