package dev.paymentagent.replay;

import static dev.paymentagent.replay.Stage.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeAgent;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes each brake fire in the real service, and holds today's code to the packet that was saved when it did. With
 * {@code -Dpackets.record=true} the saved packets are written anew.
 */
class BrakePacketsTest extends OnStage {
    static final Path FOLDER = Path.of("src/test/resources/packets");
    private static final Reply FIND = Reply.call("find_payments", "{}");
    private static final Reply PAY = Reply.pay("50", "USD");

    static Stream<Arguments> incidents() {
        return Stream.of(
                incident(
                        "tool:find_payments",
                        stage -> stage.say(Stage.ORDER, badSearch(1), badSearch(2), badSearch(3), PAY)),
                incident(
                        "loop:max_iterations",
                        stage -> stage.say(
                                Stage.ORDER,
                                IntStream.range(0, 6)
                                        .mapToObj(turn -> search(turn).usage(200, 600))
                                        .toArray(Reply[]::new))),
                incident("loop:no_progress", stage -> stage.say(Stage.ORDER, FIND.usage(200, 600))),
                incident("loop:spin", stage -> stage.say(Stage.ORDER, search(1), search(2), search(3))),
                incident("run:max_cost_usd", stage -> stage.say(Stage.ORDER, FIND.usage(200, 9000))),
                incident("run:max_tokens", stage -> stage.say(Stage.ORDER, FIND.usage(19_000, 20))),
                incident("run:latency", stage -> {
                    stage.answerAfter(Duration.ofSeconds(46), PAY);
                    return stage.shop.say(Stage.ORDER).at("run_id");
                }),
                incident("retrieval:coverage", stage -> stage.say("Pay Dana $50", Reply.pay("50", "USD", "Dana"))),
                incident(
                        "output:schema",
                        stage -> stage.say(Stage.ORDER, Reply.call("process_payment", "{\"amount\":"))),
                incident("handoff:loop", stage -> {
                    stage.risk.then(FakeAgent.Reply.refer("fraud"));
                    stage.fraud.then(FakeAgent.Reply.refer("risk"));
                    return stage.paid();
                }),
                incident(
                        "policy:per_payment",
                        stage -> stage.shop.pay("10000.01").at("run_id")),
                incident("policy:per_day", stage -> {
                    for (int i = 0; i < 5; i++) {
                        stage.boss.post("/payments/" + stage.shop.pay("10000").at("id") + "/approve", "");
                    }
                    return stage.shop.pay("1").at("run_id");
                }),
                incident("policy:approval", stage -> stage.shop.pay("1000.01").at("run_id")),
                incident(
                        "policy:currency",
                        stage -> stage.shop
                                .post("/payments", json("{'amount':5,'currency':'JPY'}"))
                                .at("run_id")),
                incident(
                        "policy:refundable",
                        stage -> stage.shop
                                .post("/payments/" + stage.shop.pay("5").at("id") + "/refunds", json("{'amount':6}"))
                                .at("run_id")),
                incident("policy:tool_disabled", stage -> {
                    stage.ops.put("/tools/process_payment", json("{'enabled':false}"));
                    return stage.paid();
                }),
                incident(
                        "policy:tool_not_offered",
                        stage -> stage.say(Stage.ORDER, Reply.call("wire_money", "{}"), PAY)),
                incident(
                        "policy:content_filter",
                        stage -> stage.say(Stage.ORDER, Reply.say("").finishReason("content_filter"))),
                incident("policy:risk", stage -> {
                    stage.risk.then(FakeAgent.Reply.deny());
                    return stage.paid();
                }),
                incident("paymentService", stage -> {
                    stage.service.sandbox().switchTo(SandboxMode.DOWN);
                    return Stream.generate(stage::paid).limit(4).toList().get(3);
                }));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("incidents")
    void aBrakeLeavesAPacketThatNamesItAndReplays(String brake, Function<Stage, String> incident) throws IOException {
        check(brake, stage.packet(incident.apply(stage)).json());
    }

    @Test
    void aPacketOfOlderRulesShowsWhatDiffers() {
        JsonNode fresh =
                stage.packet(stage.say(Stage.ORDER, Reply.pay("5000", "USD"))).json();

        assertThat(fresh.at("/trigger/breaker").asString()).isEqualTo("output:grounding");
        assertThat(Replays.deterministic(Packet.read(fresh)).differences()).isEmpty();
        assertThat(Replays.deterministic(Packet.read(saved("output:grounding"))).differences())
                .contains(new Difference("decision", Outcome.Kind.STOP, Outcome.Kind.CLARIFY));
    }

    @Test
    void soDoesThePreflightVerifier() throws IOException {
        if (Boolean.getBoolean("packets.record")) {
            // It takes a service of its own, which is too slow to start on every build.
            try (Stage verified = new Stage();
                    TestService own = new TestService(verified.settings("payments.preflight.verifier=enforce"))) {
                verified.connect(own);
                save(
                        "policy:preflight",
                        verified.packet(verified.say(Stage.ORDER, PAY, Reply.say("All is well.")))
                                .json());
            }
        }
        check("policy:preflight", saved("policy:preflight"));
    }

    @Test
    void aSavedPacketFailsWhenItsDecisionIsNoLongerTheOneThatIsReached() {
        JsonNode packet = saved("policy:per_payment");
        ((ObjectNode) packet.get("policies").findValue("USD"))
                .put("per_day", "10000")
                .put("per_payment", "20000");

        assertThat(Replays.deterministic(Packet.read(packet)).differences())
                .containsExactly(new Difference(
                        "brakes",
                        List.of("policy:per_payment rule_broken stop"),
                        List.of("policy:per_day rule_broken stop")));
    }

    static JsonNode saved(String brake) {
        return Json.MAPPER.readTree(fileOf(brake));
    }

    private static void check(String brake, JsonNode fresh) throws IOException {
        save(brake, fresh);
        for (JsonNode packet : List.of(fresh, saved(brake))) {
            assertThat(packet.at("/trigger/breaker").asString()).isEqualTo(brake);
            assertThat(packet.get("trigger"))
                    .noneMatch(field -> field.asString().isEmpty());
            assertThat(Replays.deterministic(Packet.read(packet)).differences()).isEmpty();
        }
    }

    private static void save(String brake, JsonNode packet) throws IOException {
        if (Boolean.getBoolean("packets.record")) {
            // One event or entry to a line keeps the files short, and their diffs readable.
            String text = packet.propertyStream()
                    .map(field -> "  \"" + field.getKey() + "\": " + byLine(field.getValue()))
                    .collect(joining(",\n", "{\n", "\n}\n"));
            Files.createDirectories(FOLDER);
            Files.writeString(fileOf(brake), text);
        }
    }

    private static String byLine(JsonNode value) {
        return value.isArray() && !value.isEmpty()
                ? value.valueStream().map(JsonNode::toString).collect(joining(",\n    ", "[\n    ", "\n  ]"))
                : value.toString();
    }

    private static Path fileOf(String brake) {
        return FOLDER.resolve(brake.replace(':', '-') + ".json");
    }

    private static Arguments incident(String brake, Function<Stage, String> incident) {
        return Arguments.of(brake, incident);
    }

    private static Reply search(int turn) {
        return Reply.call("find_payments", json("{'reference':'INV-" + turn + "'}"));
    }

    private static Reply badSearch(int turn) {
        return Reply.call("find_payments", json("{'status':'late-" + turn + "'}"));
    }
}
