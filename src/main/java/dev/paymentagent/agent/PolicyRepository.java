package dev.paymentagent.agent;

import dev.paymentagent.decision.Policy;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Sha256;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.JsonNode;

/** Every policy that a run was ever decided under. */
@Repository
public class PolicyRepository {

    private final JdbcClient jdbc;

    public PolicyRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Returns the policy's id, which is the same for the same content. */
    public String add(Policy policy) {
        String json = Json.write(policy);
        String id = "policy_" + Sha256.shortOf(json);
        jdbc.sql("insert into policies (id, policy) values (?, ?) on conflict (id) do nothing")
                .params(id, json)
                .update();
        return id;
    }

    public Optional<JsonNode> find(String id) {
        return jdbc.sql("select policy from policies where id = ?")
                .param(id)
                .query((row, n) -> Json.MAPPER.readTree(row.getString(1)))
                .optional();
    }
}
