package dev.paymentagent.replay;

import static dev.paymentagent.replay.RecordedValues.require;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Everything that is needed to decide a run again.
 *
 * @param policies an object that has each policy of the run under its id
 * @param decisions one for the request, and one more for each time that the run was resumed
 */
record Recording(String runId, List<RecordedEvent> events, JsonNode policies, List<RecordedDecision> decisions)
        implements EvalCase {

    /** @throws InvalidInputException naming the place, if these are not the events of a run */
    public static Recording read(String runId, Iterable<JsonNode> stored, JsonNode policies) {
        List<RecordedEvent> events = new ArrayList<>();
        List<RecordedDecision> decisions = new ArrayList<>();
        int openTask = -1;
        for (JsonNode json : stored) {
            RecordedEvent event = RecordedEvent.read(events.size(), json);
            events.add(event);
            if (event.is("task")) {
                require(openTask < 0, "events[" + openTask + "]", "is a task with no decision");
                openTask = event.index();
            } else if (event.is("decision")) {
                require(openTask >= 0, "events[" + event.index() + "]", "is a decision with no task");
                decisions.add(RecordedDecision.read(events.subList(openTask, events.size()), policies));
                openTask = -1;
            }
        }
        require(openTask < 0, "events[" + openTask + "]", "is a task with no decision");
        require(!decisions.isEmpty(), "events", "must hold a task and its decision");
        return new Recording(runId, events, policies, decisions);
    }

    Decision lastDecision() {
        return decisions.get(decisions.size() - 1).decision();
    }

    /** Null unless the commit held or refused what was decided. */
    ReplayResult.@Nullable Overruling overruling() {
        return events.stream()
                .filter(event -> event.is("overruled"))
                .reduce((earlier, later) -> later)
                .map(event -> event.as(Outcome.class))
                .map(outcome -> new ReplayResult.Overruling(outcome.kind(), outcome.code(), outcome.message()))
                .orElse(null);
    }
}
