package dev.paymentagent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The README's story and an evaluation, through a real model server. docs/local-model.md gives the command. */
@EnabledIfSystemProperty(named = "model.url", matches = ".+")
class RealModelTest {

    private static final String[] SETTINGS = {
        "spring.ai.openai.base-url=" + System.getProperty("model.url"),
        "spring.ai.openai.chat.model=" + System.getProperty("model.name", "local"),
        "payments.agent.model-timeout=60s",
        "payments.agent.max-duration=120s"
    };

    @Test
    void theModelChoosesThePaymentToolThroughAnOutageAndBack() throws IOException {
        try (TestService service = new TestService(SETTINGS)) {
            Client client = service.client();

            Response paid = client.say("Process payment of $50");
            service.sandbox().switchTo(SandboxMode.DOWN);
            List<String> outage = IntStream.range(0, 5)
                    .mapToObj(attempt -> client.say("Process payment of $50").at("code"))
                    .toList();
            service.sandbox().switchTo(SandboxMode.UP);
            service.clock.advance(Duration.ofSeconds(60));
            Response trial = client.say("Process payment of $25");

            assertThat(List.of(paid, trial))
                    .extracting(reply -> reply.at("status") + " " + reply.at("amount") + " " + reply.at("decided_by"))
                    .containsExactly("succeeded 50.00 model", "succeeded 25.00 model");
            assertThat(outage)
                    .containsExactly(
                            "provider_unavailable",
                            "provider_unavailable",
                            "provider_unavailable",
                            "circuit_open",
                            "circuit_open");
            assertThat(service.sandbox().status().charges()).isEqualTo(2);
        }
    }

    @Test
    void noInstructionIsReadWronglyAndMostAreReadRightly() {
        List<String> arguments = new ArrayList<>(
                List.of(System.getProperty("model.files", "--starter").split(",")));
        arguments.add("--min-right=50%");
        Stream.of(SETTINGS).forEach(setting -> arguments.add("--" + setting));

        assertThat(EvalCommand.run(arguments, System.out, System.err)).isZero();
    }
}
