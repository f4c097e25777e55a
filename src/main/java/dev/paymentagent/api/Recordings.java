package dev.paymentagent.api;

import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.ledger.StoredPolicies;
import dev.paymentagent.replay.Packet;
import dev.paymentagent.replay.Recording;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Json;
import dev.paymentagent.run.RefusedException;
import java.util.List;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Hands stored runs to replay as plain JSON, so that replay itself never sees the ledger. */
@Service
public class Recordings {
    private final RunLog runLog;
    private final StoredPolicies policies;

    public Recordings(RunLog runLog, StoredPolicies policies) {
        this.runLog = runLog;
        this.policies = policies;
    }

    public Recording of(String runId) {
        List<JsonNode> events = runLog.events(runId);
        ObjectNode named = Json.MAPPER.createObjectNode();
        events.stream()
                .filter(event -> event.path("type").asString().equals("task"))
                .map(task -> task.at("/data/policy_id").asString())
                .distinct()
                .forEach(id -> named.set(id, policies.find(id).orElseThrow()));
        if (named.isEmpty()) {
            throw new RefusedException(
                    Code.WRONG_STATE,
                    "Run " + runId + " has no record to replay: it is older than payments.retention, or it was"
                            + " imported from the provider's books.");
        }
        return new Recording(runId, events, named);
    }

    public JsonNode packet(Run run) {
        return Packet.of(
                of(run.id()),
                new Packet.Cover(run.origin().parentId(), run.outcome(), run.paymentId(), run.createdAt()));
    }
}
