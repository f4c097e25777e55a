package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

/** The pre-flight verifier. Each test runs once in shadow mode and once in enforce mode. */
@ExtendWith(OutputCaptureExtension.class)
abstract class VerifierContract extends AbstractModelTest {

    abstract boolean enforced();

    @Test
    void aTrueReportChangesNothing() {
        model.then(payDana(), report("ALL_CLOSED", "CLOSED"));

        Response paid = client.say("Pay Dana $50");

        assertThat(paid.at("status")).isEqualTo("succeeded");
        assertThat(paid.brakes()).isEmpty();
        JsonNode asked = model.requests().get(1);
        assertThat(asked.path("tools")).isEmpty();
        assertThat(asked.toString()).contains("current_time", "failure_count").doesNotContain("Dana");
    }

    @Test
    void aWrongReportIsLoggedAndDiscarded(CapturedOutput log) {
        model.then(payDana(), report("OPEN_CIRCUIT", "OPEN"));

        Response reply = client.say("Pay Dana $50");

        assertThat(reply.at("status")).isEqualTo(enforced() ? "awaiting_approval" : "succeeded");
        assertThat(log.getAll()).contains("STATE_MISMATCH in run " + reply.at("run_id"));
        JsonNode record = events(reply, "verifier").get(0);
        assertThat(record.path("overridden").asBoolean()).isTrue();
        assertThat(record.path("final_action").asString()).isEqualTo(enforced() ? "hold" : "pay");
        assertThat(charges()).isEqualTo(enforced() ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "All good!",
                "{\"failure_count\":1e9999999999}",
                "",
                "{\"overall_status\":{},\"breakers\":[{\"name\":[]}]}"
            })
    void invalidReportsHaltAnEnforcedRun(String output) {
        model.then(payDana(), Reply.say(output.isEmpty() ? "null" : output));

        Response reply = client.say("Pay Dana $50");

        assertThat(reply.summary()).isEqualTo(enforced() ? "422 run_stopped no" : "201 succeeded yes");
        assertThat(model.count()).isEqualTo(enforced() ? 4 : 2);
    }

    @Test
    void noReportCanAllowWhatCodeForbids() {
        model.answerWith(request -> {
            service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);
            return request.path("tools").isEmpty() ? report("ALL_CLOSED", "CLOSED") : payDana();
        });

        assertThat(client.say("Pay Dana $50").summary()).isEqualTo("503 circuit_open no");
        assertThat(providerCalls()).isZero();
    }

    @Test
    void aReportThatTheBudgetCannotCoverIsNotAskedFor() {
        model.then(payDana().usage(19_000, 10));

        Response reply = client.say("Pay Dana $50");

        assertThat(reply.brakes()).startsWith("run:max_tokens " + (enforced() ? "fallback" : "continue"));
        assertThat(model.count()).isEqualTo(1);
        assertThat(charges()).isEqualTo(enforced() ? 0 : 1);
    }

    @Test
    void jsonPaymentsAreNotVerified() {
        assertThat(client.pay("5").at("status")).isEqualTo("succeeded");
        assertThat(model.count()).isZero();
    }

    private static Reply report(String overall, String state) {
        return Reply.say(Json.write(Map.of(
                "overall_status", overall, "breakers", List.of(Map.of("name", "paymentService", "state", state)))));
    }
}
