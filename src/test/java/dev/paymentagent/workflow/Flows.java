package dev.paymentagent.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.util.List;

/** Drives workflows as one caller does. JSON is written with single quotes. */
record Flows(TestService service, Client client) {

    static final String CHAIN = "{'id':'a','amount':'1'},{'id':'b','after':['a'],'amount':'2'}";

    Response post(String body) {
        return client.post("/workflows", body.replace('\'', '"'));
    }

    String start(String steps) {
        Response accepted = post("{'steps':[" + steps + "]}");
        assertThat(accepted.summary()).as(accepted.body()).isEqualTo("202 running no");
        return accepted.at("id");
    }

    Response get(String id) {
        return client.get("/workflows/" + id);
    }

    Response cancel(String id) {
        return client.post("/workflows/" + id + "/cancel", "");
    }

    Response rollBack(String id) {
        return client.post("/workflows/" + id + "/rollback", "");
    }

    void work(int passes) {
        for (int pass = 0; pass < passes; pass++) {
            service.bean(WorkflowRunner.class).runOnce();
        }
    }

    /** Lets the worker do all it can, then gives the state, such as "running: succeeded waiting". */
    String settle(String id) {
        work(8);
        return state(id);
    }

    String state(String id) {
        Response workflow = get(id);
        return workflow.at("status") + ": " + String.join(" ", each(workflow, "steps", "/status"));
    }

    long charges() {
        return service.sandbox().status().charges();
    }

    static List<String> each(Response response, String array, String pointer) {
        return response.json()
                .path(array)
                .valueStream()
                .map(item -> item.at(pointer).asString(""))
                .toList();
    }
}
