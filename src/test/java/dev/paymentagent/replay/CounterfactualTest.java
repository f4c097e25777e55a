package dev.paymentagent.replay;

import static dev.paymentagent.replay.Stage.differences;
import static dev.paymentagent.replay.Stage.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterfactualTest extends OnStage {
    private static final Reply FIND = Reply.call("find_payments", "{}");
    private static final Reply PAY = Reply.pay("50", "USD");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'limits':{'usd':{'per_payment':'49.99'}}} | refuse | policy:per_payment
            {'limits':{'USD':{'approval-above':0}}}    | hold   | policy:approval
            {'thresholds':{'max_iterations':1}}        | stop   | loop:max_iterations
            {'max_iterations':'1'}                     | stop   | loop:max_iterations
            {'thresholds':{'max-cost-usd':0.001}}      | pause  | run:max_cost_usd
            {'tools':{'process_payment':false}}        | refuse | policy:tool_disabled""")
    void aTighterSettingShowsWhatWouldHaveFired(String changes, String decision, String brake) {
        String run = stage.say(Stage.ORDER, FIND, PAY);

        Response replay = stage.replay(run, "counterfactual", changes);

        assertThat(differences(replay)).contains("decision: pay > " + decision);
        assertThat(replay.at("replayed/brakes/0")).startsWith(brake + " ");
        assertThat(stage.model.count()).isEqualTo(2);
    }

    @Test
    void aLargerBudgetWouldHaveSparedThePause() {
        String run = stage.say(Stage.ORDER, FIND.usage(19_000, 20), PAY);
        stage.boss.post("/runs/" + run + "/resume", "");

        assertThat(differences(stage.replay(run, "counterfactual", "{'max_tokens':40000}")))
                .containsExactly("passes: 2 > 1");
        assertThat(differences(stage.replay(run, "counterfactual", "{'max_tokens':20001}")))
                .isEmpty();
    }

    @Test
    void anAnswerThatWasNeverRecordedIsReportedAndNotFetched() {
        String paused = stage.say(Stage.ORDER, FIND.usage(19_000, 20), PAY);
        String denied = stage.shop.pay("20000").at("run_id");

        assertThat(differences(stage.replay(paused, "counterfactual", "{'max_tokens':40000}")))
                .containsExactly("missing_recording: null > model_call to chatModel on turn 2");
        assertThat(differences(stage.replay(denied, "counterfactual", "{'limits':{'USD':{'per_payment':20000}}}")))
                .singleElement()
                .asString()
                .startsWith("missing_recording")
                .contains("agent_call");
        assertThat(stage.model.count()).isEqualTo(1);
        assertThat(stage.risk.count()).isZero();
    }

    @Test
    void aFullReplayWithChangesAsksTheModelForTheTurnsThatTheRunNeverTook() {
        String run = stage.say("What did I pay?", FIND.usage(19_000, 20));
        stage.model.then(FIND.usage(19_000, 20), Reply.say("Nothing."));

        assertThat(differences(stage.replay(run, "full", "{'max_tokens':40000}")))
                .contains("decision: pause > answer");
    }

    @Test
    void anotherPromptAndModelAreAskedLive() {
        Response replay = stage.replay(stage.paid(), "counterfactual", "{'prompt':'Be brief.','model':'other'}");

        assertThat(differences(replay)).isEmpty();
        assertThat(stage.model.requests().get(1).get("model").asString()).isEqualTo("other");
        assertThat(stage.model.requests().get(1).at("/messages/0/content").asString())
                .startsWith("Be brief.");
    }

    @Test
    void aRecordedAnswerIsHeldToTheChangedTimeoutAndTokenLimit() {
        stage.answerAfter(Duration.ofSeconds(8), PAY);
        String run = stage.shop.say(Stage.ORDER).at("run_id");

        assertThat(differences(stage.replay(run, "counterfactual", "{'model_timeout':'9s'}")))
                .isEmpty();
        assertThat(differences(stage.replay(run, "counterfactual", "{'model_timeout':'7s'}")))
                .containsExactly("decision: pay > hold", "brakes: [] > [run:latency step_timeout fallback]");
        assertThat(differences(stage.replay(run, "counterfactual", "{'max_output_tokens':19,'repairs':0}")))
                .contains("brakes: [] > [output:schema output_rejected stop]");
    }

    @Test
    void aSetShowsWhichKnownGoodRunsAChangeWouldBreak() {
        String small = stage.shop.pay("5").at("run_id");
        String large = stage.shop.pay("500").at("run_id");

        Response batch = stage.ops.post(
                "/replays",
                json("{'run_ids':['%s','%s'],'changes':{'limits':{'USD':{'per_payment':100}}}}"
                        .formatted(small, large)));

        assertThat(Stream.of("level", "matches", "matched", "differed", "results/1/run_id", "results/1/matches")
                        .map(batch::at))
                .containsExactly("counterfactual", "false", "1", "1", large, "false");
    }

    @Test
    void aSetIsCheckedWholeBeforeTheModelIsAsked() {
        String run = stage.paid();
        BiFunction<String, List<String>, String> refusal = (level, ids) -> stage.ops
                .post("/replays", Json.write(Map.of("level", level, "run_ids", ids)))
                .at("detail");

        assertThat(refusal.apply("full", List.of(run, "run_none"))).contains("run_ids[1]");
        assertThat(refusal.apply("full", Collections.nCopies(21, run))).contains("at most 20");
        assertThat(refusal.apply("trace", Collections.nCopies(101, run))).contains("at most 100");
        assertThat(refusal.apply("trace", List.of())).contains("at least one");
        assertThat(stage.model.count()).isEqualTo(1);
    }

    @Test
    void aWrongChangeIsRefusedByName() {
        String run = stage.shop.pay("5").at("run_id");

        """
        [1]                                                 | changes must be an object
        {'promt':'x'}                                       | changes has an unknown field 'promt'
        {'prompt':7}                                        | changes.prompt must be a string
        {'thresholds':{'max_turns':2}}                      | changes.thresholds has an unknown field 'max_turns'
        {'thresholds':{'max_iterations':0}}                 | changes.thresholds.max_iterations must be at least 1
        {'thresholds':{'max_iterations':2.5}}               | changes.thresholds.max_iterations must be a whole number
        {'thresholds':{'max_iterations':[2]}}               | changes.thresholds.max_iterations must be a whole number
        {'thresholds':{'max_duration':45}}                  | changes.thresholds.max_duration must be a time
        {'max_tokens':1,'max-tokens':2}                     | changes.max-tokens is given twice
        {'max_cost_usd':1e999999999}                        | changes.thresholds.max_cost_usd is out of range
        {'repairs':1,'thresholds':{'spin_turns':3}}         | changes.repairs belongs in changes.thresholds
        {'limits':{'per_payment':5}}                        | changes.limits.per_payment is not a currency
        {'limits':{'USD':{'per_day':-1}}}                   | changes.limits.USD.per_day must be
        {'limits':{'JPY':{'per_payment':5}}}                | changes.limits.JPY.per_day is required
        {'tools':{'wire_money':true}}                       | changes.tools has an unknown field 'wire_money'
        {'tools':{'ask_user':'no'}}                         | changes.tools.ask_user must be true or false
        """.lines().map(row -> row.split(" +\\| ")).forEach(row -> {
            Response refused = stage.replay(run, "counterfactual", row[0]);
            assertThat(refused.status() + " " + refused.at("detail")).startsWith("400 " + row[1]);
        });
        assertThat(stage.replay(run, "deterministic", "{'repairs':0}").at("detail"))
                .isEqualTo("changes needs the level counterfactual or full");
    }

    @Test
    void withNoModelConfiguredTheRulesReaderReadsAndAnotherPromptIsRefused() {
        Recording recording = stage.service.bean(RecordingService.class).of(stage.paid());
        LiveModel none = new LiveModel(
                List.of(),
                call -> {
                    throw new AssertionError();
                },
                (circuit, name) -> {
                    throw new AssertionError();
                });

        ReplayResult result = Replay.at(ReplayLevel.FULL, Changes.NONE, none, stage.service.clock)
                .run(recording);

        assertThat(result.differences()).isEmpty();
        assertThat(result.sandbox().charges()).isEqualTo(1);
        assertThatThrownBy(() -> Replay.at(
                        ReplayLevel.COUNTERFACTUAL,
                        ChangesReader.read(Json.MAPPER.readTree(json("{'prompt':'x'}"))),
                        none,
                        stage.service.clock))
                .hasMessageStartingWith("changes.prompt needs a model");
    }
}
