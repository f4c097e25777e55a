package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.TestPropertySource;

/** With rules first, a model is asked only about what code cannot read whole. */
@TestPropertySource(properties = "payments.agent.rules-first=true")
class RulesFirstTest extends AbstractModelTest {

    @Test
    void aWholeOrderAndItsRefundCallNoModelAndReplay() {
        Response paid = client.key("k").say("Pay Dana $50");
        Response refunded = client.say("Refund $20 of " + paid.at("id"));

        assertThat(List.of(paid, refunded)).allSatisfy(reply -> {
            assertThat(reply.summary() + " " + reply.at("decided_by")).isEqualTo("201 succeeded yes rules");
            assertThat(events(reply, "model_call")).isEmpty();
            assertThat(client.post("/runs/" + reply.at("run_id") + "/replay", "{}")
                            .at("matches"))
                    .isEqualTo("true");
        });
        assertThat(paid.at("payee")).isEqualTo("dana");
        assertThat(charges()).isOne();
    }

    @Test
    void anOrderThatCodeCannotReadWholeStillGoesToTheModel() {
        model.then(FakeModel.Reply.pay("120", "USD", "Dana"));

        Response asked = client.say("Pay Dana for 3 hours at $40");

        assertThat(events(asked, "model_call")).hasSize(1);
        assertThat(charges()).isZero();
    }

    @Test
    void racingCopiesOfOneKeyPayOnce() {
        assertThat(Race.of(12, racer -> client.key("k").say("Pay Dana $50").status()))
                .contains(201)
                .isSubsetOf(201, 409);
        assertThat(charges()).isOne();
    }
}
