package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Rows;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.processing.CheckedRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

@Repository
class StepRepository {

    private final JdbcClient jdbc;

    StepRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void insert(String workflowId, List<Step> steps) {
        for (int ordinal = 0; ordinal < steps.size(); ordinal++) {
            Step step = steps.get(ordinal);
            jdbc.sql("""
                            insert into workflow_steps (workflow_id, id, ordinal, after_ids, request, status)
                            values (?, ?, ?, ?, ?, ?)""")
                    .params(workflowId, step.id(), ordinal, Json.write(step.after()))
                    .params(Json.write(requireNonNull(step.checkedRequest())), EnumNames.of(step.status()))
                    .update();
        }
    }

    void save(String workflowId, Step step) {
        jdbc.sql("""
                        update workflow_steps set status = ?, run_id = ?, message = ?, skipped_because = ?, first_failed_at = ?
                        where workflow_id = ? and id = ?""")
                .param(EnumNames.of(step.status()))
                .param(step.runId())
                .param(step.message())
                .param(step.skippedBecause())
                .param(Rows.millis(step.firstFailedAt()))
                .params(workflowId, step.id())
                .update();
    }

    StepGraph of(String workflowId) {
        return new StepGraph(jdbc.sql("select * from workflow_steps where workflow_id = ? order by ordinal")
                .param(workflowId)
                .query(StepRepository::map)
                .list());
    }

    private static Step map(ResultSet row, int number) throws SQLException {
        String request = row.getString("request");
        return new Step(
                row.getString("id"),
                List.of(Json.MAPPER.readValue(row.getString("after_ids"), String[].class)),
                request == null ? null : Json.MAPPER.readValue(request, CheckedRequest.class),
                Rows.constant(row, "status", Step.Status.class),
                row.getString("run_id"),
                row.getString("message"),
                row.getString("skipped_because"),
                Rows.instantOrNull(row, "first_failed_at"));
    }
}
