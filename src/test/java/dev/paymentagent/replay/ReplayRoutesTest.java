package dev.paymentagent.replay;

import static dev.paymentagent.replay.Stage.differences;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.provider.sandbox.SandboxStatus;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.workflow.WorkflowRunner;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReplayRoutesTest extends OnStage {
    @Test
    void aPacketHoldsWhatItRefersToAndReplaysFromItsTextAlone() {
        String run = stage.paid();
        Response packet = stage.packet(run);

        assertThat(packet.json().propertyNames())
                .contains(
                        "format_version",
                        "replay_id",
                        "run_id",
                        "trigger",
                        "goal",
                        "fallback_taken",
                        "safe_replay_mode");
        assertThat(packet.at("trigger")).isNull();
        assertThat(packet.at("goal")).isEqualTo(Stage.ORDER);
        assertThat(packet.at(packet.at("state_snapshot_ref").substring(2) + "/circuits/paymentService/state"))
                .isEqualTo("CLOSED");
        assertThat(packet.at(packet.at("context_packet_ref").substring(2) + "/data/question/user"))
                .isEqualTo(Stage.ORDER);
        for (String list : List.of("model_events", "tool_events", "policy_events", "side_effects")) {
            assertThat(packet.json().get(list))
                    .isNotEmpty()
                    .allSatisfy(entry -> assertThat(
                                    packet.at(entry.get("ref").asString().substring(2) + "/type"))
                            .isEqualTo(entry.get("type").asString()));
        }
        assertThat(packet.at("side_effects/0/summary")).contains(packet.at("payment_id"));
        assertThat(Replays.deterministic(Packet.read(packet.json())).differences())
                .isEmpty();
    }

    @Test
    void aTraceTellsTheStoryInOrder() {
        Response trace = stage.replay(stage.paid(), "trace");

        assertThat(differences(trace)).isEmpty();
        assertThat(trace.json()
                        .get("story")
                        .valueStream()
                        .map(JsonNode::asString)
                        .collect(joining("\n")))
                .containsSubsequence(
                        "shop asked: \"Process payment of $50\"",
                        "The circuit paymentService was CLOSED.",
                        "called process_payment.",
                        "The charge of 50.00 USD was within the limits.",
                        "Asking the agent risk ended in allow.",
                        "The decision was pay",
                        "(attempt) was paid.",
                        "went from pending to succeeded.");
    }

    @ParameterizedTest
    @CsvSource({"trace,0", "deterministic,0", "counterfactual,0", "full,1"})
    void noLevelReachesTheProviderTheAgentOrTheLedger(String level, int modelCalls) {
        String run = stage.paid();
        SandboxStatus books = stage.service.sandbox().status();
        String runs =
                stage.ops.get("/runs").body() + stage.ops.get("/runs/" + run).body();

        Response replay = stage.replay(run, level);

        assertThat(differences(replay)).isEmpty();
        assertThat(replay.at("level")).isEqualTo(level);
        assertThat(replay.at("spent/tokens")).isEqualTo(String.valueOf(220 * modelCalls));
        assertThat(stage.model.count()).isEqualTo(1 + modelCalls);
        assertThat(stage.risk.count()).isEqualTo(1);
        assertThat(stage.service.sandbox().status()).isEqualTo(books);
        assertThat(stage.ops.get("/runs").body() + stage.ops.get("/runs/" + run).body())
                .isEqualTo(runs);
    }

    @Test
    void aFullReplayPaysAndRefundsInAFreshSandboxEachTime() {
        String run = stage.paid();
        assertThat(stage.replay(run, "full").at("sandbox/charges")).isEqualTo("1");
        assertThat(stage.replay(run, "full").at("sandbox/charges")).isEqualTo("1");
        assertThat(stage.replay(stage.shop.preview(Stage.ORDER).at("run_id"), "full")
                        .at("sandbox/charges"))
                .isEqualTo("0");
        assertThat(stage.replay(stage.shop.pay("5000").at("run_id"), "full").at("sandbox/charges"))
                .isEqualTo("0");

        String payment = stage.packet(run).at("payment_id");
        Response refund = stage.replay(
                stage.shop.post("/payments/" + payment + "/refunds", "{}").at("run_id"), "full");

        assertThat(differences(refund)).isEmpty();
        assertThat(refund.at("sandbox/refunds")).isEqualTo("1");
        assertThat(stage.service.sandbox().status().refunds()).isEqualTo(1);
    }

    @Test
    void aFullReplayReportsAModelThatNowAnswersOtherwise() {
        String run = stage.paid();
        stage.model.then(Reply.call("ask_user", "{\"question\":\"Sure?\"}"));

        Response replay = stage.replay(run, "full");

        assertThat(differences(replay)).contains("decision: pay > clarify", "order: 50.00 USD > null");
        assertThat(replay.at("sandbox/charges")).isEqualTo("0");
    }

    @Test
    void aFullReplayFollowsAModelThatNowDoesBetterAndSaysWhatItAssumed() {
        stage.ops.put("/payees/dana", Stage.json("{'name':'Dana','account':'acct_1'}"));
        String paid = stage.shop.pay("50").at("id");
        String charge = stage.say("Pay Dana $50", Reply.say("Sure."));
        String refund = stage.say("Refund $5 of " + paid, Reply.say("Sure."));

        stage.model.then(
                Reply.pay("50", "USD", "Dana"),
                Reply.call("refund_payment", Stage.json("{'payment_id':'" + paid + "','amount':'5'}")));
        Response charged = stage.replay(charge, "full");
        Response refunded = stage.replay(refund, "full");

        assertThat(differences(charged)).contains("decision: stop > pay", "intent: null > charge 50.00 USD to dana");
        assertThat(charged.json().get("assumed").toString()).contains("risk agent risk would have allowed");
        assertThat(refunded.at("sandbox/refunds")).isEqualTo("1");
        assertThat(stage.risk.count()).isOne();
        assertThat(stage.service.sandbox().status().charges()).isOne();
    }

    @Test
    void aReplayComparesChoicesAndCanTryAnotherTrust() {
        String run = stage.say("Pay $50 for lunch, $60", Reply.pay("60", "USD"));
        stage.model.then(Reply.pay("50", "USD"));

        assertThat(differences(stage.replay(run, "full")))
                .containsExactly("choices: [charge 60.00 USD,charge 50.00 USD] > [charge 50.00 USD,charge 60.00 USD]");
        assertThat(differences(stage.replay(run, "full", "{'trust_model':'supported'}")))
                .contains("decision: clarify > pay");
    }

    @Test
    void aModelThatIsDownIsNoMatchAndMovesNoCircuit() {
        String run = stage.paid();
        stage.model.reset();

        for (int i = 0; i < 4; i++) {
            assertThat(differences(stage.replay(run, "full", "{'fallback_approval_above':100}")))
                    .singleElement()
                    .asString()
                    .startsWith("live_model");
        }
        assertThat(stage.ops.get("/circuits").at("overall_status")).isEqualTo("ALL_CLOSED");
    }

    @Test
    void aResumedRunReplaysEveryPass() {
        String run =
                stage.say(Stage.ORDER, Reply.call("find_payments", "{}").usage(19_000, 20), Reply.pay("50", "USD"));
        Circuit circuit = stage.service.bean(CircuitRegistry.class).named("paymentService");
        circuit.forceOpen(Samples.OPERATOR);
        assertThat(stage.boss.post("/runs/" + run + "/resume", "").status()).isEqualTo(503);
        circuit.close(Samples.OPERATOR);
        assertThat(stage.boss.post("/runs/" + run + "/resume", "").status()).isEqualTo(201);

        assertThat(differences(stage.replay(run, "deterministic"))).isEmpty();
        assertThat(stage.replay(run, "trace").body()).contains("It was resumed by boss.");
    }

    @Test
    void anOverruledRunIsComparedByItsDecision() {
        stage.model.answerWith(request -> {
            stage.shop.post("/payments", Stage.json("{'amount':'5','reference':'INV-1'}"));
            return Reply.pay("50", "USD");
        });
        Response lost = stage.shop.post("/payments", Stage.json("{'instruction':'Pay $50','reference':'INV-1'}"));
        assertThat(lost.at("code")).isEqualTo("duplicate_reference");

        Response replay = stage.replay(lost.at("run_id"), "deterministic");

        assertThat(differences(replay)).isEmpty();
        assertThat(replay.at("recorded/decision")).isEqualTo("pay");
        assertThat(stage.replay(lost.at("run_id"), "trace").body()).contains("The commit overruled that decision");
    }

    @Test
    void aStepThatHaltedItsWorkflowSaysSoInItsPacket() {
        stage.service.sandbox().switchTo(SandboxMode.DECLINE);
        String workflow = stage.shop
                .post("/workflows", Stage.json("{'steps':[{'id':'a','amount':5},{'id':'b','after':['a'],'amount':6}]}"))
                .at("id");
        stage.service.bean(WorkflowRunner.class).runOnce();
        stage.service.bean(WorkflowRunner.class).runOnce();
        String run = stage.shop.get("/workflows/" + workflow).at("steps/0/run_id");

        assertThat(stage.packet(run).at("parent_id")).isEqualTo(workflow);
        assertThat(stage.packet(run).at("trigger/breaker")).isEqualTo("workflow:dag");
        assertThat(differences(stage.replay(run, "deterministic"))).isEmpty();
    }

    @Test
    void onlyAnOperatorMayReplay() {
        String run = stage.paid();

        for (Client other : List.of(stage.shop, stage.boss)) {
            assertThat(other.get("/runs/" + run + "/packet").status()).isEqualTo(403);
            assertThat(other.post("/runs/" + run + "/replay", "{}").status()).isEqualTo(403);
            assertThat(other.post("/replays", "{}").status()).isEqualTo(403);
        }
        assertThat(stage.packet("run_none").status()).isEqualTo(404);
        assertThat(stage.replay(run, "live").at("detail")).startsWith("level must be one of trace,");
    }
}
