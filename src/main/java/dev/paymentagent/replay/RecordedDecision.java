package dev.paymentagent.replay;

import static dev.paymentagent.replay.RecordedValues.require;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.decision.Query;
import dev.paymentagent.decision.RiskClass;
import dev.paymentagent.decision.Task;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.StrictJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The events from one {@code task} to its {@code decision}: what the engine was given, was told, and decided. */
record RecordedDecision(Task task, Policy policy, List<Answer> answers, Decision decision) {

    /** @param took how much of the run's time passed between the previous answer and this one */
    record Answer(Query<?> query, Object value, Duration took) {}

    static RecordedDecision read(List<RecordedEvent> events, JsonNode policies) {
        Task task = events.get(0).as(Task.class);
        List<Answer> answers = new ArrayList<>();
        long elapsedMs = 0;
        for (RecordedEvent event : events) {
            for (Query.Kind kind : Query.Kind.values()) {
                if (event.is(EnumNames.of(kind))) {
                    Duration took = Duration.ofMillis(Math.max(0, event.elapsedMs() - elapsedMs));
                    answers.add(new Answer(
                            event.as("question", kind.queryType), event.as("answer", kind.answerType), took));
                    elapsedMs += took.toMillis();
                }
            }
        }
        Decision decision = events.get(events.size() - 1).as(Decision.class);
        return new RecordedDecision(task, policy(task.policyId(), policies), answers, decision);
    }

    private static Policy policy(String id, JsonNode policies) {
        String path = "policies." + StrictJson.printable(id);
        Policy policy = RecordedValues.BINDER.bind(path, policies.path(id), Policy.class);
        for (RiskClass riskClass : RiskClass.values()) {
            String scope = Policy.scope(riskClass, null);
            require(policy.thresholds().containsKey(scope), path + ".thresholds." + scope, "is required");
        }
        String riskAgent = policy.riskAgent();
        require(
                riskAgent == null || policy.agents().containsKey(riskAgent),
                path + ".risk_agent",
                "must be one of its agents");
        return policy;
    }
}
