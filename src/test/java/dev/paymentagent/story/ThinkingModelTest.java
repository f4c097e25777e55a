package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.agent.ThresholdSettings;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.testing.Response;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class ThinkingModelTest extends AbstractModelTest {

    @Test
    void itsReasoningIsSentBackWithItsTurn() {
        model.then(thinking(find("{}"), "I should look first."), payDana());

        assertThat(client.say("Pay Dana $50").summary()).isEqualTo("201 succeeded yes");
        assertThat(model.requests().get(1).at("/messages/2/reasoning_content").asString())
                .isEqualTo("I should look first.");
    }

    @Test
    void aModelThatDoesNotThinkIsSentNoReasoningField() {
        model.then(find("{}"), payDana());

        client.say("Pay Dana $50");

        assertThat(model.requests().get(1).at("/messages/2").has("reasoning_content"))
                .isFalse();
    }

    @Test
    void onceCutOffItGetsAsMuchRoomAsTheBudgetPaysFor() {
        model.answerWith(request -> {
            int limit = request.path("max_completion_tokens").asInt();
            return limit < 5000
                    ? thinking(Reply.say(""), "Let me see, ")
                            .finishReason("length")
                            .usage(400, limit)
                    : thinking(payDana(), "It is plain.").usage(400, 5000);
        });

        Response reply = client.say("Pay Dana $50");

        assertThat(reply.summary()).isEqualTo("201 succeeded yes");
        assertThat(model.count()).isEqualTo(2);
        assertThat(model.requests().get(1).path("max_completion_tokens").asInt())
                .isBetween(5000, 8191);
        assertThat(model.requests().get(1).toString()).doesNotContain("Let me see");
        assertThat(client.post("/runs/" + reply.at("run_id") + "/replay", "").at("matches"))
                .isEqualTo("true");
    }

    @Test
    void aTokenLimitThatWasSetOnPurposeIsNotRaised() {
        ThresholdSettings capped = new Binder(
                        new MapConfigurationPropertySource(Map.of("agent.max-output-tokens", "500")))
                .bindOrCreate("agent", ThresholdSettings.class);

        assertThat(capped.over("agent", Thresholds.DEFAULTS).maxThinkingTokens())
                .isNull();
    }

    private static Reply thinking(Reply reply, String thought) {
        return reply.edit("/choices/0/message", message -> message.put("reasoning_content", thought));
    }
}
