package dev.paymentagent.replay;

import dev.paymentagent.agent.api.Decision;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** All that is needed to decide a run again: its events, and the policies that they name. */
public final class Recording {
    private final String runId;
    private final JsonNode policies;
    private final List<Event> events = new ArrayList<>();
    private final List<Pass> passes = new ArrayList<>();

    /**
     * @param policies an object with each policy under its id
     * @throws InvalidInputException naming the place, if they are not the record of a run
     */
    public Recording(String runId, List<JsonNode> stored, JsonNode policies) {
        this.runId = runId;
        this.policies = policies;
        int start = -1;
        for (JsonNode json : stored) {
            Event event = Event.read(events.size(), json);
            events.add(event);
            if (event.is("task")) {
                RecordedValueReader.require(start < 0, "events[" + start + "]", "is a task with no decision");
                start = event.index();
            } else if (event.is("decision")) {
                RecordedValueReader.require(start >= 0, "events[" + event.index() + "]", "is a decision with no task");
                passes.add(Pass.read(events.subList(start, events.size()), policies));
                start = -1;
            }
        }
        RecordedValueReader.require(start < 0, "events[" + start + "]", "is a task with no decision");
        RecordedValueReader.require(!passes.isEmpty(), "events", "must hold a task and its decision");
    }

    public String runId() {
        return runId;
    }

    JsonNode policies() {
        return policies;
    }

    List<Event> events() {
        return events;
    }

    /** One, and one more for each time that the run was resumed. */
    List<Pass> passes() {
        return passes;
    }

    Decision decision() {
        return passes.get(passes.size() - 1).decision();
    }
}
