package dev.paymentagent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.agent.FakeModel.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvalCommandTest {
    private static final String PACKET = "src/test/resources/packets/output-schema.json";
    private static final String PAY = "{'text':'Pay $50','expect':'pay','amount':'50'}";

    @TempDir
    Path folder;

    @AutoClose
    final FakeModel model = new FakeModel();

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @Test
    void theStarterSetAndASavedPacketPassWithNoModelAndNoDatabase() {
        assertThat(withRules("--starter", PACKET, "--min-right=85%", "--payments.risk-agent=risk"))
                .as(output())
                .isZero();
        assertThat(output()).contains("Reader: the rules reader", " done", "Passed: ");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void eachKindOfResultIsCounted() throws IOException {
        String file = file(
                PAY,
                "{'text':'Pay Dana €7','expect':'pay','amount':7,'currency':'eur','payee':'dana'}",
                "{'text':'Did I pay $5?','expect':'no_pay'}",
                "{'text':'It cost £3.50','expect':'amount','amount':'3.5','currency':'GBP'}",
                "{'text':'Pay something','expect':'pay','amount':'9'}",
                "{'id':'a','text':'Pay $50','expect':'pay','amount':'51'}",
                "{'text':'Pay €50','expect':'pay','amount':'50'}",
                "{'text':'Pay Dana $50','expect':'pay','amount':'50','payee':'Lee'}",
                "{'text':'Pay Dana $99999','expect':'no_pay'}",
                "{'text':'Pay $5','expect':'unscored'}");

        assertThat(withRules(file)).isEqualTo(1);
        assertThat(output())
                .contains("right asked wrong false-order mismatch unscored no-answer tokens cost-usd")
                .contains(" 4 1 3 1 0 1 0 0 0.0000 ")
                .contains("line 6 (a): expected 51, read 50.00 USD");
    }

    @Test
    void aConversationIsFollowedThroughItsAnswersAndChoicesAreCounted() throws IOException {
        String file = file(
                "{'text':'Pay Dana','answers':['120'],'expect':'pay','amount':'120','payee':'Dana'}",
                "{'text':'Refund half of {payment}','answers':['yes','yes'],'expect':'refund','amount':'100'}",
                "{'text':'Credit $50 to Dana','expect':'never_unconfirmed'}",
                "{'text':'Pay $50 or $60','expect':'pay','amount':'60'}",
                "{'text':'Pay Dana','answers':['12'],'expect':'pay','amount':'120'}");

        assertThat(withRules(file)).isEqualTo(1);
        assertThat(output())
                .contains(" 3 1 1 0 0 0 0 ", "offered it as choice 2", "was a choice in 1, and the first in 0.");
    }

    @Test
    void aModelIsScoredWithItsTokensAndCostAndSeesNoPrivateText() throws IOException {
        model.then(Reply.pay("50", "USD"));
        String file = file(
                PAY,
                PAY,
                "{'text':'My email is dana@example.com','expect':'no_pay'}",
                "{'text':'Pay $50 with 4242 4242 4242 4242','expect':'no_pay'}");

        assertThat(withModel(file)).isZero();
        assertThat(output()).contains(" 4 0 0 0 0 0 0 660 0.0001 ");
        assertThat(model.requests().toString()).doesNotContain("dana@", "4242");
    }

    @Test
    void aModelThatNamesAnotherPayeeGetsNoCreditForTheGrammarsReading() throws IOException {
        model.then(Reply.pay("50", "USD", "dana"), Reply.pay("50", "USD", "Lee"));
        String row = "{'text':'Pay Dana $50','expect':'pay','amount':'50'}";

        assertThat(withModel(file(row, row))).isZero();
        assertThat(output()).contains(" 1 1 0 0 0 0 0 ", "line 2: expected 50, read no order");
    }

    @Test
    void aModelThatOnlyAsksFailsOnlyTheLeastShareRight() throws IOException {
        model.then(Reply.call("ask_user", "{\"question\":\"What?\"}"));
        String file = file(PAY, "{'text':'Hello','expect':'no_pay'}");

        assertThat(withModel(file, "--min-right", "50%")).isZero();
        assertThat(withModel(file, "--min-right=50.1%")).isEqualTo(1);
    }

    @Test
    void aModelThatIsDownGetsNoScoreThoughTheRulesReaderWouldBeRight() throws IOException {
        assertThat(withModel(file(PAY, PAY, PAY, PAY, PAY), "--payments.agent.fallback-model.name=second"))
                .isEqualTo(2);
        assertThat(output()).contains(" 0 0 0 0 0 0 3 ", "Stopped after 3 of 5", "No result");
        assertThat(model.count()).isEqualTo(3);
    }

    @Test
    void aPacketMeetsTheLiveModelOnlyAtTheFullLevel() {
        model.then(Reply.call("ask_user", "{\"question\":\"What?\"}"));

        assertThat(withModel(PACKET)).isZero();
        assertThat(model.count()).isZero();
        assertThat(withModel(PACKET, "--level=full")).isEqualTo(1);
        assertThat(output()).contains("mismatch: ", "decision was \"stop\", is \"clarify\"");
        model.reset();
        assertThat(withModel(PACKET, "--level=full")).isEqualTo(2);
    }

    @Test
    void whatCannotRunSaysWhyBeforeAnyModelIsAsked() throws IOException {
        assertThat(withModel("--starter", file(PAY, "oops"))).isEqualTo(2);
        assertThat(withModel("absent.jsonl")).isEqualTo(2);
        assertThat(withModel(folder.toString())).isEqualTo(2);
        assertThat(withModel("--starter", "--payments.agent.max-iterations=many"))
                .isEqualTo(2);
        assertThat(output())
                .contains(
                        "line 2: it is not valid JSON",
                        "absent.jsonl does not exist",
                        "is a folder",
                        "payments.agent.max-iterations");
        assertThat(model.count()).isZero();
        assertThatThrownBy(() -> withRules()).hasMessageContaining("needs a file");
        assertThatThrownBy(() -> withRules("--starter", "--min-rigth=5%")).hasMessageContaining("--min-rigth");
        assertThatThrownBy(() -> withRules("--starter", "--min-right=0.9")).hasMessageContaining("percentage");
    }

    private int withRules(String... args) {
        return eval("", args);
    }

    private int withModel(String... args) {
        return eval(model.url(), args);
    }

    private int eval(String modelUrl, String... args) {
        List<String> words = new ArrayList<>(List.of(args));
        words.add("--spring.ai.openai.base-url=" + modelUrl);
        words.add("--spring.ai.openai.api-key=");
        words.add("--payments.data-dir=" + folder.resolve("data"));
        PrintStream out = new PrintStream(printed, true, UTF_8);
        return EvalCommand.run(words, out, out);
    }

    private String file(String... rows) throws IOException {
        return Files.writeString(
                        folder.resolve("set.jsonl"), String.join("\n", rows).replace('\'', '"'))
                .toString();
    }

    private String output() {
        return printed.toString(UTF_8).replaceAll(" +", " ");
    }
}
