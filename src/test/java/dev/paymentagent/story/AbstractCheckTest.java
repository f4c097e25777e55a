package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.PaymentAgentApplication;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.cli.CheckCommand;
import dev.paymentagent.testing.TestService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** Runs the check command beside a running service, on the same data folder. */
abstract class AbstractCheckTest extends AbstractStripeTest {

    record Report(int exitCode, List<String> lines) {}

    @BeforeEach
    void aModelThatAgrees() {
        model.then(Reply.pay("50", "USD"));
    }

    Report check(boolean paying, String... changed) throws IOException {
        Map<String, String> byName = new LinkedHashMap<>();
        Stream.of(TestService.all(settings("payments.data-dir=" + service.folder()), changed))
                .forEach(setting -> byName.put(setting.split("=")[0], "--" + setting));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            int exitCode = new CheckCommand(paying, new PrintStream(out, true, UTF_8))
                    .run(PaymentAgentApplication.class, List.copyOf(byName.values()));
            return new Report(exitCode, out.toString(UTF_8).lines().toList());
        } finally {
            LoggingSystem.get(getClass().getClassLoader()).setLogLevel(null, LogLevel.WARN);
        }
    }
}
