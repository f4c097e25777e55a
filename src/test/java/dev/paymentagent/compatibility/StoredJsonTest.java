package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.run.StoredEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;

/** What earlier code stored is read into today's types, and written back as the same text. */
class StoredJsonTest {

    private static final Map<String, Class<?>> TYPES = StoredTypes.byPlace();

    private final Set<String> placesSeen = new TreeSet<>();

    @Test
    void savedPackets() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/packets"))) {
            files.map(Json.MAPPER::readTree).forEach(this::roundTripPacket);
        }

        assertThat(placesSeen)
                .contains(
                        "event:task",
                        "event:decision",
                        "event:model_call.answer",
                        "event:agent_call.answer",
                        "event:verifier",
                        "policies.policy");
    }

    @ParameterizedTest
    @MethodSource("dev.paymentagent.compatibility.Release#all")
    void aReleasedDatabase(Release release, @TempDir Path folder) throws IOException {
        Path copy = Files.copy(release.folder().resolve("payments.db"), folder.resolve("payments.db"));
        JdbcClient jdbc = JdbcClient.create(new DriverManagerDataSource("jdbc:sqlite:" + copy));

        roundTripPacket(release.read("packet.json"));
        Flyway.configure().dataSource("jdbc:sqlite:" + copy, null, null).load().migrate();
        jdbc.sql("select * from run_events")
                .query((row, n) -> StoredEvents.in(row).read())
                .list()
                .forEach(events -> events.forEach(this::roundTripEvent));
        column(jdbc, "select decision from runs").forEach(decision -> roundTrip("event:decision", decision));
        column(jdbc, "select policy from policies").forEach(policy -> roundTrip("policies.policy", policy));
        column(jdbc, "select request from workflow_steps").forEach(step -> roundTrip("workflow_steps.request", step));

        assertThat(placesSeen).contains("event:decision", "event:provider_call", "workflow_steps.request");
    }

    private void roundTripPacket(JsonNode packet) {
        packet.get("events").forEach(this::roundTripEvent);
        packet.get("policies")
                .forEachEntry((id, policy) -> assertThat(id)
                        .isEqualTo("policy_"
                                + Sha256.of(roundTrip("policies.policy", policy))
                                        .substring(0, 24)));
    }

    /** An event whose data is written from a map has no stored type. */
    private void roundTripEvent(JsonNode event) {
        roundTrip("event", event.asObject().deepCopy().putNull("data"));
        String place = "event:" + event.get("type").asString();
        if (TYPES.containsKey(place)) {
            roundTrip(place, event.get("data"));
        }
        for (String part : List.of("question", "answer")) {
            if (TYPES.containsKey(place + "." + part)) {
                roundTrip(place + "." + part, event.get("data").get(part));
            }
        }
    }

    private String roundTrip(String place, JsonNode stored) {
        placesSeen.add(place);
        String written = Json.write(Json.MAPPER.treeToValue(stored, TYPES.get(place)));
        // Release 0.2.0 stored which rules a policy followed. Every run now replays under today's.
        JsonNode kept =
                place.equals("policies.policy") ? stored.asObject().deepCopy().without("rules_version") : stored;
        assertThat(written).as(place).isEqualTo(Json.write(kept));
        return Json.write(stored);
    }

    private static Stream<JsonNode> column(JdbcClient jdbc, String sql) {
        return jdbc.sql(sql).query(String.class).list().stream()
                .filter(Objects::nonNull)
                .map(Json.MAPPER::readTree);
    }
}
