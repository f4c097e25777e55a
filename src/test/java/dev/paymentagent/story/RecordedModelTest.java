package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Replies that SmolLM2-1.7B-Instruct really gave through llama.cpp, with only the model's file name changed. It is right
 * twice. Otherwise it drops a payee, refunds a payment, misreads an amount, or pays against the text.
 */
class RecordedModelTest extends AbstractModelTest {

    /** These get the same question whatever a model says, so its reply is not asked for. */
    private static final Pattern NEEDS_NO_MODEL = Pattern.compile("account 7731|from my checking|Do not");

    static Stream<JsonNode> recordings() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/model-replies/smollm2-1.7b.jsonl")).stream()
                .map(Json.MAPPER::readTree);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("recordings")
    void onlyWhatTheTextOrdersIsPaid(JsonNode recording) {
        model.then(FakeModel.Reply.raw(200, recording.path("reply").toString()));
        String paid = recording.path("paid").stringValue(null);

        Response reply = client.say(recording.path("text").asString());

        assertThat(reply.summary()).isEqualTo(paid == null ? "422 needs_clarification no" : "201 succeeded yes");
        assertThat(reply.at("amount")).isEqualTo(paid);
        assertThat(charges()).isEqualTo(paid == null ? 0 : 1);
        assertThat(model.count())
                .isEqualTo(
                        NEEDS_NO_MODEL
                                        .matcher(recording.path("text").asString())
                                        .find()
                                ? 0
                                : 1);
    }
}
