package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.replay.Difference;
import dev.paymentagent.replay.Packet;
import dev.paymentagent.replay.ReplayResult;
import dev.paymentagent.replay.Replays;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.skyscreamer.jsonassert.JSONAssert;
import org.skyscreamer.jsonassert.JSONCompareMode;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Today's code against what each release stored. */
class CompatibilityTest {

    /** How many charges the unfinished work in each release's database comes to. */
    private static final Map<String, Integer> UNFINISHED = Map.of("0.1.0", 4, "0.2.0", 6, "0.3.0", 6);

    static Stream<Release> releases() throws IOException {
        return Release.all();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsPacketReplaysUnderTodaysRules(Release release) {
        ReplayResult replay = Replays.deterministic(Packet.read(release.read("packet.json")));

        // Release 0.1.0 let a model that disagreed try again, and then stopped the run. Today the caller is asked.
        assertThat(replay.replayed().decision()).isEqualTo(Outcome.Kind.CLARIFY);
        assertThat(replay.differences().stream().map(Difference::field))
                .isEqualTo(
                        release.toString().equals("0.1.0")
                                ? List.of("decision", "code", "order", "brakes")
                                : List.of());
        assertThat(replay.assumed().isEmpty()).isEqualTo(!release.toString().equals("0.1.0"));
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsDatabaseOpensWholeAndItsUnfinishedWorkFinishes(Release release, @TempDir Path data) throws Exception {
        Files.copy(release.folder().resolve("payments.db"), data.resolve("payments.db"));
        try (FakeModel model = new FakeModel().then(FakeModel.Reply.pay("9", "USD", "Zoë"));
                TestService service = Release.service(data, model)) {
            Client staff = service.client().as("staff-key");
            for (Map.Entry<String, JsonNode> read : release.read("reads.json").properties()) {
                if (read.getKey().equals("/tools")
                        && !read.getValue().toString().contains("find_charges")) {
                    // A tool that came after the release is listed last, and is on.
                    ((ArrayNode) read.getValue().path("data"))
                            .addObject()
                            .put("name", "find_charges")
                            .put("enabled", true);
                }
                JSONAssert.assertEquals(
                        read.getKey(),
                        read.getValue().toString(),
                        staff.get(read.getKey()).body(),
                        JSONCompareMode.STRICT_ORDER);
                // An adopted charge has a run, but no decision to replay.
                if (read.getValue().has("events")
                        && !read.getValue().path("entrance").asString().equals("import")) {
                    Response replay = staff.post(read.getKey() + "/replay", "");
                    // Release 0.1.0 asked a model in two cases in which today's rules ask the caller.
                    boolean differs = release.toString().equals("0.1.0")
                            && read.getValue().path("outcome").asString().matches("run_stopped|paused");
                    assertThat(replay.at("matches")).as(replay.body()).isEqualTo(String.valueOf(!differs));
                    assertThat(replay.at("replayed/decision")).isNotNull();
                    assertThat(staff.post(read.getKey() + "/replay", "{\"level\":\"trace\"}")
                                    .at("story/0"))
                            .contains("asked");
                }
            }
            assertThat(sum(service, "withdrawn_minor", "payment_adjustments"))
                    .as("Every dispute has a day.")
                    .isEqualTo(sum(service, "disputed_minor", "payments"));

            // A copy of a database counts as a restore, which keeps clients out.
            assertThat(staff.post("/restore/release", "").at("held")).isEqualTo("false");
            for (JsonNode sent : release.read("requests.json")) {
                Response repeat = service.client()
                        .as(sent.path("api_key").asString("billing-key"))
                        .key(sent.path("key").asString())
                        .post("/payments", sent.path("body").asString());
                assertThat(repeat.summary()).isEqualTo(sent.path("summary").asString());
                assertThat(repeat.at("run_id")).isEqualTo(sent.path("run_id").asString());
            }
            long charges =
                    release.read("reads.json").path("/sandbox").path("charges").asLong();
            assertThat(service.sandbox().status().charges()).isEqualTo(charges);

            finishEverything(service, staff);

            assertThat(staff.get("/payments").json().path("data"))
                    .extracting(payment -> payment.path("status").asString())
                    .containsOnly("succeeded", "declined");
            assertThat(service.sandbox().status().charges()).isEqualTo(charges + UNFINISHED.get(release.toString()));
        }
    }

    @Test
    void aDatabaseOfALaterReleaseIsRefused(@TempDir Path data) throws IOException {
        try (FakeModel model = new FakeModel()) {
            try (TestService later = Release.service(data, model)) {
                later.bean(JdbcClient.class).sql("""
                insert into flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                values (9999, '9999', 'later', 'SQL', 'V9999__later.sql', '', 1, true)""").update();
            }

            assertThatThrownBy(() -> Release.service(data, model).close())
                    .rootCause()
                    .hasMessageContaining("A later release has migrated");
        }
    }

    private static void finishEverything(TestService service, Client staff) {

        service.pass(Duration.ofMinutes(1));
        staff.post(
                "/payments/" + staff.get("/payments?status=awaiting_approval").at("data/0/id") + "/approve", "");
        staff.post("/runs/" + staff.get("/runs?outcome=paused").at("data/0/id") + "/resume", "");
        for (JsonNode preview : staff.get("/runs?outcome=previewed").json().path("data")) {
            service.client()
                    .as("billing-key")
                    .post("/runs/" + preview.path("id").asString() + "/answer", "{\"text\":\"yes\"}");
        }
        for (int turn = 0; turn < 5; turn++) {
            service.bean(WorkflowRunner.class).runOnce();
            service.pass(Duration.ofSeconds(5));
        }
    }

    private static long sum(TestService service, String column, String table) {
        return service.bean(JdbcClient.class)
                .sql("select coalesce(sum(%s), 0) from %s".formatted(column, table))
                .query(Long.class)
                .single();
    }
}
