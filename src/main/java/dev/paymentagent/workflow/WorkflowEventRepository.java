package dev.paymentagent.workflow;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.JsonNode;

/** Stores the latest events of each workflow. */
@Repository
class WorkflowEventRepository {

    private static final int MOST_KEPT = 1000;

    enum EventType {
        ACCEPTED,
        STEP_STARTED,
        STEP_SUCCEEDED,
        STEP_FAILED,
        STEP_SKIPPED,
        BRAKE,
        PAUSED,
        CANCELLED,
        ENDED,
        REFUND_REQUESTED,
        RETRIED
    }

    private final JdbcClient jdbc;
    private final Clock clock;

    WorkflowEventRepository(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    void add(String workflowId, EventType type, Object data) {
        jdbc.sql("""
                        insert into workflow_events (workflow_id, ordinal, event)
                        select ?, coalesce(max(ordinal), 0) + 1, ? from workflow_events where workflow_id = ?""")
                .params(
                        workflowId,
                        Json.write(RunEvent.outsideRun(EnumNames.of(type), clock.instant(), data)),
                        workflowId)
                .update();
        jdbc.sql(
                        "delete from workflow_events where workflow_id = :id and ordinal <= (select max(ordinal) from workflow_events where workflow_id = :id) - :kept")
                .param("id", workflowId)
                .param("kept", MOST_KEPT)
                .update();
    }

    void addAbout(String workflowId, EventType type, Step step) {
        Map<String, String> data = new LinkedHashMap<>(Map.of("step", step.id()));
        Optional.ofNullable(step.runId()).ifPresent(run -> data.put("run_id", run));
        Optional.ofNullable(step.skippedBecause()).ifPresent(cause -> data.put("skipped_because", cause));
        add(workflowId, type, data);
    }

    List<JsonNode> of(String workflowId) {
        List<JsonNode> events = jdbc.sql(
                        "select event from workflow_events where workflow_id = ? order by ordinal desc limit ?")
                .params(workflowId, MOST_KEPT)
                .query((row, n) -> Json.MAPPER.readTree(row.getString(1)))
                .list();
        Collections.reverse(events);
        return events;
    }
}
