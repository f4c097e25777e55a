package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.springai.FakeModel;
import dev.paymentagent.agent.springai.FakeModel.Reply;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.support.Json;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Writes a release's fixtures from the real service. A release's are written once, and never edited. */
@EnabledIfSystemProperty(named = "release.record", matches = ".+")
class ReleaseRecorderTest {

    private final List<Map<String, Object>> requests = new ArrayList<>();

    @Test
    void record(@TempDir Path data) throws IOException {
        Path folder = Files.createDirectories(Release.ALL).resolve(System.getProperty("release.record"));
        Files.createDirectory(folder);
        try (FakeModel model = new FakeModel();
                TestService service = Release.service(data, model)) {
            Client staff = service.client().as("staff-key");
            String stoppedRun = populate(service, model);
            write(folder, "openapi.json", staff.get("/v3/api-docs").json());
            write(
                    folder,
                    "packet.json",
                    staff.get("/runs/" + stoppedRun + "/packet").json());
            write(folder, "requests.json", requests);
            write(folder, "reads.json", reads(staff));
            service.bean(JdbcClient.class)
                    .sql("vacuum into ?")
                    .param(folder.resolve("payments.db").toString())
                    .update();
        }
        assertThat(requests)
                .extracting(request -> request.get("summary"))
                .doesNotHaveDuplicates()
                .hasSize(5);
    }

    private String populate(TestService service, FakeModel model) {
        Client billing = service.client().as("billing-key");
        service.client()
                .as("staff-key")
                .put("/payees/zoe", "{\"name\":\"Zoë Ng\",\"aliases\":[\"Zoë\"],\"account\":\"acct_1\"}");
        service.client().as("staff-key").put("/tools/ask_user", "{\"enabled\":false}");
        model.then(Reply.pay("50", "USD", "Zoë"));
        Response paid = keyed(billing, "{\"instruction\":\"Pay Zoë $50\",\"reference\":\"INV-7\"}");
        billing.post("/payments/" + paid.at("id") + "/refunds", "{\"amount\":\"20\"}");
        keyed(billing, "{\"amount\":\"2000\",\"currency\":\"eur\",\"payee\":\"Zoë\"}");
        billing.post(
                "/workflows",
                "{\"steps\":[{\"id\":\"a\",\"amount\":1},{\"id\":\"b\",\"after\":[\"a\"],\"amount\":2}]}");
        String stopped = billing.say("Pay Zoë $5").at("run_id");
        model.then(Reply.call("find_payments", "{}").usage(19_000, 10));
        keyed(billing, "{\"instruction\":\"Pay Zoë $9\"}");
        service.sandbox().switchTo(SandboxMode.DECLINE);
        keyed(billing, "{\"amount\":\"3\"}");
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        keyed(billing, "{\"amount\":\"4\"}");
        service.sandbox().switchTo(SandboxMode.UP);
        return stopped;
    }

    private Response keyed(Client client, String body) {
        String key = "key-" + requests.size();
        Response reply = client.key(key).post("/payments", body);
        requests.add(new TreeMap<>(
                Map.of("key", key, "body", body, "summary", reply.summary(), "run_id", reply.at("run_id"))));
        return reply;
    }

    private static Map<String, JsonNode> reads(Client staff) {
        Map<String, JsonNode> reads = new TreeMap<>();
        Stream<String> runs = staff.get("/runs")
                .json()
                .path("data")
                .valueStream()
                .map(run -> "/runs/" + run.path("id").asString());
        Stream.concat(Stream.of("/payments", "/payees", "/tools", "/workflows", "/sandbox", "/runs/patterns"), runs)
                .forEach(path -> reads.put(path, staff.get(path).json()));
        return reads;
    }

    private static void write(Path folder, String name, Object value) {
        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(folder.resolve(name), value);
    }
}
