package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.testing.Response;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;

/** The service has a fallback model. One request class and one tool have their own thresholds. */
@TestPropertySource(
        properties = {
            "payments.agent.fallback-model.name=small",
            "payments.agent.fallback-approval-above=10",
            "payments.agent.prices.small.input-usd-per-million=1",
            "payments.agent.prices.small.output-usd-per-million=4",
            "payments.agent.classes.refunds.repairs=0",
            "payments.agent.classes.reads.model-timeout=200ms",
            "payments.agent.tools.find_payments.tool-failures=1"
        })
class FallbacksTest extends AbstractModelTest {

    private static final FakeModel SECOND = new FakeModel();
    private static final Reply DOWN = Reply.raw(503, "");

    @DynamicPropertySource
    static void secondModel(DynamicPropertyRegistry settings) {
        settings.add("payments.agent.fallback-model.base-url", SECOND::url);
    }

    @BeforeEach
    void resetSecondModel() {
        SECOND.reset();
    }

    @Test
    void theSecondModelTakesOverAtItsOwnPrice() {
        model.then(DOWN);
        SECOND.then(payDana().usage(1000, 100));

        Response paid = client.say("Pay Dana $50");

        assertThat(paid.at("status") + " " + paid.at("fallback/name")).isEqualTo("succeeded fallback_model");
        assertThat(paid.json().path("fallback").propertyNames())
                .containsExactly("name", "cause", "scope", "quality_limit", "state_rule", "message");
        assertThat(events(paid, "fallback")).containsExactly(paid.json().path("fallback"));
        assertThat(new BigDecimal(client.get("/runs/" + paid.at("run_id")).at("cost_usd")))
                .isEqualByComparingTo("0.0014");
    }

    @Test
    void whatAFailedCallCostIsStillCountedAfterAResume() {
        model.then(Reply.raw(200, "garbled"), payDana().usage(100, 10));
        SECOND.then(find("{}").usage(19_000, 10));
        String run = "/runs/" + client.say("Pay Dana $50").at("run_id");
        long atThePause = client.get(run).json().path("tokens").asLong();

        assertThat(client.post(run + "/resume", "").at("status")).isEqualTo("succeeded");

        assertThat(atThePause).isGreaterThan(19_010);
        assertThat(client.get(run).json().path("tokens").asLong()).isEqualTo(atThePause + 110);
    }

    @Test
    void aRefusalIsNotShoppedAround() {
        model.then(Reply.say("").finishReason("content_filter"));

        assertThat(client.say("Pay Dana $50").at("code")).isEqualTo("run_stopped");
        assertThat(SECOND.count()).isZero();
    }

    @Test
    void withEveryModelDownTheRulesReaderHoldsWhatIsAboveItsThreshold() {
        model.then(DOWN);
        SECOND.then(DOWN);

        Response small = client.say("Pay Dana $10");
        Response held = client.say("Pay Dana $10.01");
        Response unread = client.say("Settle up with Dana, $5");

        assertThat(small.at("status") + " " + small.at("decided_by")).isEqualTo("succeeded rules");
        assertThat(held.at("status") + " " + held.at("fallback/state_rule")).isEqualTo("awaiting_approval pause");
        assertThat(unread.summary()).isEqualTo("422 needs_clarification no");
        assertThat(unread.choices()).containsExactly("charge 5.00 USD dana");
        assertThat(client.say("Settle up with Bob, $5").summary()).isEqualTo("503 model_unavailable no");
        assertThat(client.post("/payments/" + held.at("id") + "/approve", "").at("status"))
                .isEqualTo("succeeded");
    }

    @Test
    void aModelHasItsOwnCircuitAndJsonPaymentsNeedNone() {
        model.then(DOWN);
        SECOND.then(payDana());

        List<String> causes = Stream.generate(() -> client.say("Pay Dana $50").at("fallback/cause"))
                .limit(4)
                .toList();

        assertThat(causes).endsWith("model_server_error", "model_circuit_open");
        assertThat(model.count()).isEqualTo(3);
        assertThat(client.pay("5").at("decided_by")).isEqualTo("request");
        assertThat(SECOND.count()).isEqualTo(4);
        assertThat(charges()).isEqualTo(5);
    }

    @Test
    void aClassOrAToolCanHaveItsOwnThresholds() {
        model.then(Reply.call("refund_payment", "{}"));
        assertThat(client.say("Refund the payment to Dana").brakes()).containsExactly("output:schema stop");

        model.then(find("{\"status\":1}"), payDana());
        assertThat(client.say("Pay Dana $50").brakes()).containsExactly("tool:find_payments fallback");

        model.then(Reply.hang());
        SECOND.then(DOWN);
        Response answered = client.say("What did I pay?");
        assertThat(answered.at("status")).isEqualTo("answered");
        assertThat(answered.brakes()).startsWith("run:latency fallback");
    }
}
