package dev.paymentagent.replay;

import dev.paymentagent.agent.PolicyRepository;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import java.util.List;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hands stored runs to replay as plain JSON, so that replay itself never sees the ledger. */
@Service
public class RecordingService {
    private final RunRepository runs;
    private final PolicyRepository policies;

    public RecordingService(RunRepository runs, PolicyRepository policies) {
        this.runs = runs;
        this.policies = policies;
    }

    public Recording of(String runId) {
        List<JsonNode> events = runs.events(runId);
        ObjectNode named = Json.MAPPER.createObjectNode();
        events.stream()
                .filter(event -> event.path("type").asString().equals("task"))
                .map(task -> task.at("/data/policy_id").asString())
                .distinct()
                .forEach(id -> named.set(id, policies.find(id).orElseThrow()));
        if (named.isEmpty()) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "Run " + runId
                            + " has no record to replay: it is older than payments.retention, it was erased, or it was"
                            + " imported from the provider's books.");
        }
        return Recording.read(runId, events, named);
    }

    Packet packet(Run run) {
        return Packet.of(
                of(run.id()),
                new Packet.RunRow(
                        run.origin().parentId(), EnumNames.of(run.outcome()), run.paymentId(), run.createdAt()));
    }
}
