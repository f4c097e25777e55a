package dev.paymentagent.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.json.StrictJson;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EvalFileTest {
    private static final String PAY = "{\"text\":\"Pay Zoë $5\",\"expect\":\"pay\",\"amount\":\"5\",\"payee\":\"Zoë\"}";
    private static final String NO_PAY = "{\"text\":\"Hello\",\"expect\":\"no_pay\"}";

    static Stream<byte[]> spellings() {
        return Stream.of(
                (PAY + "\n" + NO_PAY).getBytes(UTF_8),
                ("\uFEFF" + PAY + "\r\n\r\n \t\r\n" + NO_PAY + "\r\n").getBytes(UTF_8),
                ("\uFEFF" + PAY + "\n\uFEFF" + NO_PAY).getBytes(UTF_8),
                ("\uFEFF" + PAY + "\r" + NO_PAY).getBytes(StandardCharsets.UTF_16LE),
                ("[\n" + PAY.replace("\"5\"", "5.00") + ",\n" + NO_PAY + "\n]").getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void aFileReadsTheSameHoweverItWasSaved(byte[] bytes) {
        assertThat(EvalFile.read("set", bytes).entries())
                .extracting(EvalFile.Entry::content)
                .containsExactly(
                        new LabelledText("Pay Zoë $5", LabelledText.Expect.PAY, new BigDecimal("5"), null, "Zoë", null),
                        new LabelledText("Hello", LabelledText.Expect.NO_PAY, null, null, null, null));
    }

    @Test
    void everyBadLineIsReportedByNumber() {
        String text = String.join(
                "\n",
                PAY,
                "",
                "{\"text\":",
                PAY.replace("payee", "payey"),
                NO_PAY.replace("no_pay", "pay"),
                NO_PAY.replace("no_pay", "maybe"),
                NO_PAY + NO_PAY);

        assertThatThrownBy(() -> EvalFile.read("set", text.getBytes(UTF_8)))
                .message()
                .hasLineCount(5)
                .containsSubsequence(
                        "set, line 3: it is not valid JSON at column",
                        "set, line 4: unknown field 'payey'; the fields are text, expect, amount, currency, payee, answers, id, note",
                        "set, line 5: amount is required",
                        "set, line 6: expect must be one of pay, no_pay, amount, unscored",
                        "set, line 7: it is not valid JSON");
    }

    @Test
    void aPacketBelowAStrayLineGetsOneError() {
        String text =
                "// saved on Monday\n" + BrakePacketsTest.saved("loop:spin").toPrettyString();

        assertThatThrownBy(() -> EvalFile.read("set", text.getBytes(UTF_8)))
                .message()
                .hasLineCount(1)
                .startsWith("set: it is not valid JSON at line 1");
    }

    @Test
    void anArrayMayHoldMoreValuesThanARequest() {
        String array = "[" + (PAY + ",").repeat(59_999) + PAY + "]";

        assertThat(EvalFile.read("set", array.getBytes(UTF_8)).entries()).hasSize(60_000);
        assertThatThrownBy(() -> StrictJson.parse("the body", array)).hasMessageContaining("too many values");
    }

    @Test
    void anEmptyOrGarbledFileIsRefused() {
        assertThatThrownBy(() -> EvalFile.read("set", "\n".getBytes(UTF_8)))
                .hasMessage("set holds no instruction and no packet");
        assertThatThrownBy(() -> EvalFile.read("set", PAY.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageStartingWith("set is not valid UTF-8");
    }
}
