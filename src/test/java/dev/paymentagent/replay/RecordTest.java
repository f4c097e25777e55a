package dev.paymentagent.replay;

import static dev.paymentagent.replay.Stage.differences;
import static dev.paymentagent.replay.Stage.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeAgent;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.processing.ExpiryWorker;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What runs store, how they are found again, and when their text is forgotten. */
class RecordTest extends OnStage {
    @Test
    void aRunStoresEveryStepWithAVersion() {
        stage.ops.put("/payees/dana", json("{'name':'Dana Lee','aliases':['Dana'],'account':'acct_1'}"));
        stage.risk.then(FakeAgent.Reply.refer("fraud"));
        String id = stage.say(
                "Pay Dana $50", Reply.call("find_payments", json("{'status':'odd'}")), Reply.pay("50", "USD", "Dana"));
        JsonNode run = stage.ops.get("/runs/" + id).json();

        assertThat(run.get("events")).allMatch(event -> event.get("version").intValue() == 1);
        assertThat(run.get("goal").asString()).isEqualTo("Pay Dana $50");
        assertThat(run.get("outcome").asString()).isEqualTo("succeeded");
        assertThat(first(run, "model_call", "question/model")).isEqualTo("scripted");
        assertThat(first(run, "model_call", "question/max_output_tokens")).isEqualTo("2048");
        assertThat(first(run, "model_call", "question/prompt_version")).matches("[0-9a-f]{12}");
        assertThat(first(run, "model_call", "answer/usage/input_tokens")).isEqualTo("200");
        assertThat(first(run, "model_parameters", "parameters/temperature")).isEqualTo("0.2");
        assertThat(first(run, "tool_call", "arguments")).contains("odd");
        assertThat(first(run, "tool_call", "result")).startsWith("Error: status must be");
        assertThat(first(run, "payee_lookup", "answer/matches/0/id")).isEqualTo("dana");
        assertThat(first(run, "policy_check", "within_limits")).isEqualTo("true");
        assertThat(first(run, "handoff", "to")).isEqualTo("fraud");
        assertThat(first(run, "decision", "ruling/intent/money/amount")).isEqualTo("50.00");
        assertThat(first(run, "provider_call", "payment_id"))
                .isEqualTo(run.get("payment_id").asString());
        assertThat(first(run, "provider_call", "answer/provider_id")).isNotBlank();
        assertThat(first(run, "state_change", "to")).isEqualTo("succeeded");
    }

    @Test
    void theRecordHoldsExactlyTheRedactedTextThatTheModelSaw() {
        String run = stage.say("Pay $50. My email is dana@example.com", Reply.pay("50", "USD"));

        assertThat(stage.packet(run).body()).doesNotContain("dana@example.com");
        assertThat(stage.packet(run).at("goal")).isEqualTo("Pay $50. My email is [email]");
        assertThat(stage.model.requests().get(0).at("/messages/1/content").asString())
                .isEqualTo("Pay $50. My email is [email]\n\n(Found in this message: amount 50 USD.)")
                .isEqualTo(stage.packet(run).json().findValue("user").asString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"paymentService", "chatModel", "agent-risk"})
    void everyCircuitRecordsTheRunThatOpenedItAndTheRunsThatItRefused(String circuit) {
        Reply reply = circuit.equals("chatModel") ? Reply.raw(500, "{}") : Reply.pay("50", "USD");
        stage.risk.then(circuit.equals("agent-risk") ? FakeAgent.Reply.failedTask() : FakeAgent.Reply.allow());
        stage.service.sandbox().switchTo(circuit.equals("paymentService") ? SandboxMode.DOWN : SandboxMode.UP);
        List<String> runs =
                Stream.generate(() -> stage.say(Stage.ORDER, reply)).limit(4).toList();

        assertThat(runs.stream()
                        .map(stage::packet)
                        .map(packet -> packet.at("trigger/breaker") + " " + packet.at("trigger/trigger")))
                .containsExactly("null null", "null null", circuit + " circuit_opened", circuit + " circuit_refused");
        assertThat(stage.packet(runs.get(2)).at("trigger/observed")).isEqualTo("3");
        assertThat(stage.packet(runs.get(2)).at("trigger/threshold")).isEqualTo("3");
        assertThat(ids("breaker=" + circuit)).containsExactly(runs.get(3), runs.get(2));
        runs.forEach(run ->
                assertThat(differences(stage.replay(run, "deterministic"))).isEmpty());
    }

    @Test
    void anApprovalOrAResumeThatIsTurnedAwayIsRecorded() {
        Response held = stage.shop.pay("10000");
        String paused = stage.say(Stage.ORDER, Reply.call("find_payments", "{}").usage(19_000, 20));
        Circuit circuit = stage.service.bean(CircuitRegistry.class).named("paymentService");
        circuit.forceOpen(Samples.OPERATOR);
        assertThat(approve(held).status()).isEqualTo(503);
        assertThat(stage.boss.post("/runs/" + paused + "/resume", "").status()).isEqualTo(503);
        assertThat(ids("breaker=paymentService")).containsExactly(paused, held.at("run_id"));

        circuit.close(Samples.OPERATOR);
        Stream.generate(() -> stage.shop.pay("10000")).limit(5).toList().forEach(this::approve);
        assertThat(approve(held).at("code")).isEqualTo("policy_denied");
        assertThat(ids("breaker=policy:per_day")).containsExactly(held.at("run_id"));
    }

    @Test
    void runsAreFoundByBreakerOutcomeAndTime() {
        String early = stage.shop.pay("20000").at("run_id");
        stage.service.clock.advance(Duration.ofHours(1));
        Instant noon = stage.service.clock.instant();
        String paid = stage.shop.pay("5").at("run_id");
        String late = stage.shop.pay("30000").at("run_id");

        assertThat(ids("breaker=policy:per_payment")).containsExactly(late, early);
        assertThat(ids("breaker=loop:spin")).isEmpty();
        assertThat(ids("outcome=SUCCEEDED")).containsExactly(paid);
        assertThat(ids("from=" + noon)).containsExactly(late, paid);
        assertThat(ids("to=" + noon)).containsExactly(early);
        assertThat(ids("outcome=policy_denied&breaker=policy:per_payment&from=" + noon))
                .containsExactly(late);
        String cursor = stage.ops.get("/runs?outcome=policy_denied&limit=1").at("next_cursor");
        assertThat(ids("outcome=policy_denied&cursor=" + cursor)).containsExactly(early);
        assertThat(stage.ops.get("/runs?from=yesterday").at("detail")).startsWith("from must be");
    }

    @Test
    void patternsCountRunsWithTheMostFrequentFirst() {
        stage.shop.pay("2000");
        stage.shop.pay("20000");
        stage.service.clock.advance(Duration.ofHours(1));
        String latest = stage.shop.pay("30000").at("run_id");

        assertThat(patterns("")).containsExactly("policy:per_payment 2", "policy:approval 1");
        assertThat(patterns("?from=" + stage.service.clock.instant())).containsExactly("policy:per_payment 1");
        assertThat(stage.ops.get("/runs/patterns").at("data/0/latest_run_id")).isEqualTo(latest);
    }

    @Test
    void patternsCountARefusalThatHasJustBeenSent() {
        stage.service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);
        stage.shop.pay("5");

        assertThat(patterns("")).containsExactly("paymentService 1");
    }

    @Test
    void retentionForgetsTheTextAndKeepsThePaymentItsKeyAndTheFirings() {
        stage.model.then(Reply.pay("50", "USD"));
        Response paid = stage.shop.key("k").say(Stage.ORDER);
        String run = paid.at("run_id");
        stage.shop.pay("20000");

        stage.service.pass(Duration.ofDays(90));
        assertThat(stage.packet(run).status()).isEqualTo(200);
        stage.service.pass(Duration.ofSeconds(1));

        assertThat(stage.ops.get("/runs/" + run).body()).contains("succeeded").doesNotContain(Stage.ORDER);
        assertThat(stage.ops.get("/runs/" + run).json().get("events")).isEmpty();
        for (Response gone : List.of(stage.packet(run), stage.replay(run, "trace"))) {
            assertThat(gone.status()).isEqualTo(409);
            assertThat(gone.at("detail")).contains("payments.retention");
        }
        assertThat(stage.shop.key("k").say(Stage.ORDER).at("id")).isEqualTo(paid.at("id"));
        assertThat(stage.service.sandbox().status().charges()).isEqualTo(1);
        assertThat(patterns("")).containsExactly("policy:per_payment 1");
    }

    @Test
    void retentionSparesARunWhosePaymentIsStillInDoubt() {
        stage.service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        String run = stage.paid();
        stage.service.clock.advance(Duration.ofDays(91));
        stage.service.bean(ExpiryWorker.class).runOnce();

        assertThat(stage.packet(run).at("outcome")).isEqualTo("pending");
    }

    private Response approve(Response held) {
        return stage.boss.post("/payments/" + held.at("id") + "/approve", "");
    }

    private List<String> ids(String query) {
        return stage.ops
                .get("/runs?" + query)
                .json()
                .get("data")
                .valueStream()
                .map(run -> run.get("id").asString())
                .toList();
    }

    private List<String> patterns(String query) {
        return stage.ops
                .get("/runs/patterns" + query)
                .json()
                .get("data")
                .valueStream()
                .map(pattern -> pattern.get("breaker").asString() + " " + pattern.get("count"))
                .toList();
    }

    private static String first(JsonNode run, String type, String path) {
        return run.get("events")
                .valueStream()
                .filter(event -> event.get("type").asString().equals(type))
                .findFirst()
                .orElseThrow()
                .at("/data/" + path)
                .asString();
    }
}
