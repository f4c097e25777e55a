package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrakesTest extends AbstractModelTest {

    @Test
    void aToolThatFailsThreeTimesIsWithdrawnAndTheRunGoesOn() {
        Reply broken = find("{\"status\":\"lost\"}");
        model.then(broken, broken, broken, payDana());

        Response paid = client.say("Pay Dana $50");

        assertThat(paid.brakes())
                .containsExactly("tool:find_payments fallback", "loop:no_progress stop", "loop:spin stop");
        assertThat(paid.at("fallback/name") + " " + paid.at("status")).isEqualTo("without_tool succeeded");
        assertThat(toolsOffered(2)).contains("find_payments");
        assertThat(toolsOffered(3)).doesNotContain("find_payments");
    }

    @Test
    void askingAgainForWhatIsDeniedStopsAtTheThirdTurn() {
        client.put("/tools/find_payments", "{\"enabled\":false}");
        model.then(find("{}"));

        Response stopped = client.say("Pay Dana $50");

        assertThat(stopped.summary()).isEqualTo("422 run_stopped no");
        assertThat(stopped.brakes()).endsWith("loop:no_progress stop", "loop:spin stop");
        assertThat(stopped.at("detail")).startsWith("The agent is blocked");
        assertThat(events(stopped, "payment_lookup")).isEmpty();
        assertThat(model.count()).isEqualTo(3);
    }

    @Test
    void shortTurnsThatAddNoFactAreASpinEvenIfTheCallsDiffer() {
        model.answerWith(request -> differentLookUp().usage(100, 499));

        assertThat(client.say("Pay Dana $50").brakes()).containsExactly("loop:spin stop");
        assertThat(model.count()).isEqualTo(3);
    }

    @Test
    void longOrUnmeasuredTurnsAreNoSpinAndRunIntoTheTurnLimit() {
        model.answerWith(request -> model.count() % 2 == 0
                ? differentLookUp().usage(100, 500)
                : differentLookUp().noUsage());

        assertThat(client.say("Pay Dana $50").brakes()).containsExactly("loop:max_iterations stop");
        assertThat(model.count()).isEqualTo(6);
    }

    @Test
    void aSpentBudgetPausesAndAnApproverResumesFromWhereItStopped() {
        model.then(find("{}").usage(35_000, 10), payDana());
        String body = "{\"instruction\":\"Pay Dana $50\",\"reference\":\"INV-1\"}";

        Response paused = client.key("k1").post("/payments", body);

        assertThat(paused.summary() + " " + paused.at("final")).isEqualTo("202 paused no false");
        assertThat(paused.brakes()).containsExactly("run:max_cost_usd escalate", "run:max_tokens escalate");
        assertThat(client.key("k1").post("/payments", body).at("run_id")).isEqualTo(paused.at("run_id"));
        assertThat(client.key("k2").post("/payments", body).at("code")).isEqualTo("duplicate_reference");
        assertThat(model.count()).isEqualTo(1);

        List<Integer> resumes =
                Race.of(4, n -> client.post(run(paused, "resume"), "").status());

        assertThat(resumes).containsOnlyOnce(201).containsOnly(201, 409);
        assertThat(model.requests().get(1).path("messages")).hasSize(4);
        assertThat(client.key("k1").post("/payments", body).summary()).isEqualTo("201 succeeded yes");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void tooLittleMoreBudgetOrAnOutageLeavesTheRunPaused() {
        model.then(find("{}").usage(19_000, 10), payDana());
        Response paused = client.say("Pay Dana $50");

        assertThat(client.post(run(paused, "resume"), "{\"more_tokens\":1}").at("status"))
                .isEqualTo("paused");
        service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);
        assertThat(client.post(run(paused, "resume"), "").at("final")).isEqualTo("false");
        service.bean(CircuitRegistry.class).named("paymentService").close(Samples.OPERATOR);
        assertThat(client.post(run(paused, "resume"), "").at("status")).isEqualTo("succeeded");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPausedRunThatIsCancelledOrExpiresNeverPays(boolean cancelled) {
        model.then(find("{}").usage(19_000, 10), payDana());
        Response paused = client.key("k1").say("Pay Dana $50");

        if (cancelled) {
            assertThat(client.post(run(paused, "cancel"), "").summary()).isEqualTo("200 cancelled no");
        } else {
            service.pass(Duration.ofHours(24));
        }

        assertThat(client.post(run(paused, "resume"), "").summary()).isEqualTo("409 wrong_state no");
        assertThat(client.key("k1").say("Pay Dana $50").summary()).isEqualTo("409 not_paid no");
        assertThat(providerCalls()).isZero();
    }

    @Test
    void eachCallGetsWhatIsLeftAndARunOutOfTimeMarksItsAnswerPartial() {
        String id = client.pay("7").at("id");
        model.answerWith(request -> {
            service.clock.advance(Duration.ofSeconds(30));
            return find("{}");
        });

        Response stopped = client.say("What did I pay?");

        assertThat(stopped.brakes()).containsExactly("run:latency stop");
        assertThat(stopped.at("detail")).contains("Partial answer", id);
        assertThat(events(stopped, "model_call"))
                .extracting(call -> call.at("/question/timeout").asString())
                .containsExactly("PT20S", "PT15S");
    }

    @Test
    void aProposalThatComesTooLateIsNotPaid() {
        model.answerWith(request -> {
            service.clock.advance(Duration.ofSeconds(45));
            return payDana();
        });

        assertThat(client.say("Pay Dana $50").brakes()).containsExactly("run:latency stop");
        assertThat(providerCalls()).isZero();
    }

    @Test
    void switchingTheToolOffStopsARunThatIsUnderWay() {
        model.answerWith(request -> {
            client.put("/tools/process_payment", "{\"enabled\":false}");
            return payDana();
        });

        assertThat(client.say("Pay Dana $50").brakes()).containsExactly("policy:tool_disabled stop");
        assertThat(providerCalls()).isZero();
    }

    @Test
    void aLookUpThatIsSwitchedOffWhileTheModelAnswersIsNotRun() {

        model.answerWith(request -> {
            client.put("/tools/find_payments", "{\"enabled\":false}");
            return model.count() == 1 ? Reply.call("find_payments", "{}") : payDana();
        });

        Response reply = client.say("Pay Dana $50");

        assertThat(reply.brakes()).singleElement().asString().startsWith("policy:tool_not_offered");
        assertThat(client.get("/runs/" + reply.at("run_id")).body())
                .contains("Denied")
                .doesNotContain("payment_lookup");
    }

    @Test
    void aCopySentWhileTheModelThinksIsInProgress() {
        AtomicReference<Response> copy = new AtomicReference<>();
        model.answerWith(request -> {
            copy.set(client.key("k1").say("Pay Dana $50"));
            return payDana();
        });

        assertThat(client.key("k1").say("Pay Dana $50").at("status")).isEqualTo("succeeded");
        assertThat(copy.get().summary()).isEqualTo("409 in_progress unknown");
        assertThat(model.count()).isEqualTo(1);
    }

    private Reply differentLookUp() {
        return find("{\"reference\":\"R" + model.count() + "\"}");
    }

    private List<String> toolsOffered(int request) {
        return model.requests().get(request).path("tools").findValuesAsString("name");
    }

    private static String run(Response reply, String action) {
        return "/runs/" + reply.at("run_id") + "/" + action;
    }
}
