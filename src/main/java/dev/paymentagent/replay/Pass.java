package dev.paymentagent.replay;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One recorded pass of the decider, from a {@code task} event to a {@code decision} event. */
record Pass(Task task, Policy policy, List<Answer> answers, Decision decision) {
    private static final Map<String, Class<? extends Query<?>>> QUESTIONS = Map.of(
            "model_call", ModelCall.class,
            "agent_call", AgentCall.class,
            "circuit_snapshot", Lookups.Circuit.class,
            "tools_lookup", Lookups.Tools.class,
            "payee_lookup", Lookups.Payees.class,
            "payment_lookup", Lookups.Payments.class,
            "reference_lookup", Lookups.Reference.class,
            "allowance_lookup", Lookups.Allowance.class,
            "score_lookup", Lookups.Score.class);

    /** @param took how far the run's time moved between the answer before and this one */
    record Answer(Query<?> question, Object value, Duration took) {}

    static Pass read(List<Event> events, JsonNode policies) {
        Event first = events.get(0);
        JsonNode request = first.at("request");
        RecordedValueReader.require(
                !request.isObject()
                        || Stream.of("instruction", "order", "refund")
                                        .filter(request::hasNonNull)
                                        .count()
                                == 1,
                first.path() + ".request",
                "must have exactly one of instruction, order and refund");
        Task task = first.as(Task.class);
        List<Answer> answers = new ArrayList<>();
        long elapsedMs = 0;
        for (Event event : events) {
            Class<? extends Query<?>> shape = QUESTIONS.get(event.type());
            if (shape != null) {
                Query<?> question = event.as("question", shape);
                Duration took = Duration.ofMillis(Math.max(0, event.elapsedMs() - elapsedMs));
                answers.add(new Answer(question, event.as("answer", question.answerType()), took));
                elapsedMs += took.toMillis();
            }
        }
        Decision decision = events.get(events.size() - 1).as(Decision.class);
        return new Pass(task, policy(task.policyId(), policies), answers, decision);
    }

    private static Policy policy(String id, JsonNode policies) {
        String path = "policies." + RecordedValueReader.key(id);
        Policy policy = RecordedValueReader.read(path, policies.path(id), Policy.class);
        for (RiskClass riskClass : RiskClass.values()) {
            String scope = Policy.scope(riskClass, null);
            RecordedValueReader.require(
                    policy.thresholds().containsKey(scope), path + ".thresholds." + scope, "is missing");
        }
        RecordedValueReader.require(
                policy.riskAgent() == null || policy.agents().containsKey(policy.riskAgent()),
                path + ".risk_agent",
                "must be one of its agents");
        return policy;
    }
}
