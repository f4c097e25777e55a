package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.springai.FakeModel;
import dev.paymentagent.replay.Packet;
import dev.paymentagent.replay.Replay;
import dev.paymentagent.support.Json;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.skyscreamer.jsonassert.JSONAssert;
import org.skyscreamer.jsonassert.JSONCompareMode;
import tools.jackson.databind.JsonNode;

/** Today's code against what each release described and stored. */
class CompatibilityTest extends AbstractServiceTest {

    private static final Set<String> PROSE = Set.of("description", "summary", "example", "info", "tags");

    static Stream<Release> releases() throws IOException {
        return Release.all();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsApiIsStillServed(Release release) {
        JsonNode today = service.client().get("/v3/api-docs").json();

        assertThat(breaks("", release.read("openapi.json"), today)).isEmpty();
    }

    @Test
    void aLostFieldOrANewDemandIsABreakAndAnAdditionIsNot() {
        JsonNode before = Json.MAPPER.readTree("{\"additionalProperties\":false,\"properties\":{\"a\":{},\"b\":{}}}");
        JsonNode after = Json.MAPPER.readTree(
                "{\"additionalProperties\":false,\"required\":[\"c\"],\"properties\":{\"a\":{},\"c\":{}}}");

        assertThat(breaks("", before, after)).containsExactlyInAnyOrder("/properties/b", "/required");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsPacketStillReplays(Release release) {
        assertThat(Replay.deterministic(Packet.read(release.read("packet.json")))
                        .differences())
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsDatabaseOpensWholeAndItsUnfinishedWorkFinishes(Release release, @TempDir Path data) throws Exception {
        Files.copy(release.folder().resolve("payments.db"), data.resolve("payments.db"));
        try (FakeModel model = new FakeModel().then(FakeModel.Reply.pay("9", "USD", "Zoë"));
                TestService service = Release.service(data, model)) {
            Client staff = service.client().as("staff-key");
            for (Map.Entry<String, JsonNode> read : release.read("reads.json").properties()) {
                JSONAssert.assertEquals(
                        read.getKey(),
                        read.getValue().toString(),
                        staff.get(read.getKey()).body(),
                        JSONCompareMode.STRICT_ORDER);
                if (read.getValue().has("events")) {
                    assertThat(staff.post(read.getKey() + "/replay", "").at("matches"))
                            .isEqualTo("true");
                }
            }
            for (JsonNode sent : release.read("requests.json")) {
                Response repeat = service.client()
                        .as("billing-key")
                        .key(sent.path("key").asString())
                        .post("/payments", sent.path("body").asString());
                assertThat(repeat.summary()).isEqualTo(sent.path("summary").asString());
                assertThat(repeat.at("run_id")).isEqualTo(sent.path("run_id").asString());
            }
            assertThat(service.sandbox().status().charges()).isEqualTo(2);

            finishEverything(service, staff);

            assertThat(staff.get("/payments").json().findValuesAsString("status"))
                    .containsOnly("succeeded", "declined");
            assertThat(service.sandbox().status().charges()).isEqualTo(6);
        }
    }

    private static void finishEverything(TestService service, Client staff) {
        service.pass(Duration.ofMinutes(1));
        staff.post(
                "/payments/" + staff.get("/payments?status=awaiting_approval").at("data/0/id") + "/approve", "");
        staff.post("/runs/" + staff.get("/runs?outcome=paused").at("data/0/id") + "/resume", "");
        for (int turn = 0; turn < 5; turn++) {
            service.bean(WorkflowRunner.class).runOnce();
            service.pass(Duration.ofSeconds(5));
        }
    }

    /** Where something that was described is gone or changed, or a request has to hold more than it did. */
    private static List<String> breaks(String path, JsonNode before, JsonNode after) {
        if (before.isArray()) {
            return before.valueStream()
                            .allMatch(old -> after.valueStream()
                                    .anyMatch(now -> breaks(path, old, now).isEmpty()))
                    ? List.of()
                    : List.of(path);
        }
        if (!before.isObject() || !after.isObject()) {
            return before.equals(after) ? List.of() : List.of(path);
        }
        List<String> found = new ArrayList<>();
        before.properties().stream()
                .filter(field -> path.endsWith("/properties") || !PROSE.contains(field.getKey()))
                .forEach(field -> found.addAll(
                        breaks(path + "/" + field.getKey(), field.getValue(), after.path(field.getKey()))));
        boolean request = !before.path("additionalProperties").asBoolean(true);
        if (request && after.path("required").size() > before.path("required").size()) {
            found.add(path + "/required");
        }
        return found;
    }
}
