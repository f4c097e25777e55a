package dev.paymentagent.agent;

import static dev.paymentagent.agent.AgentFixture.PATIENT;
import static dev.paymentagent.agent.AgentFixture.call;
import static dev.paymentagent.agent.AgentFixture.failed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.AgentReply.Verdict;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.NodeTools;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our client against a server built on the official SDK. The payee picks what that server does. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OfficialA2aServerIT {

    private Process server;
    private BufferedReader serverSays;
    private RiskAgentClient agents;

    // Started for each test, because a skip in @BeforeAll is not reported.
    @BeforeEach
    void start() throws IOException {
        server = NodeTools.start("risk-agent.mjs");
        serverSays = server.inputReader();
        String url = serverSays.readLine();
        assertThat(url).as("the server's address").startsWith("http://127.0.0.1:");
        agents = new RiskAgentClient(
                new RiskAgentSettings(
                        Map.of("risk", new RiskAgentSettings.Agent(url, Duration.ofSeconds(30), "", true))),
                new FakeClock());
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.destroy();
        }
    }

    @ParameterizedTest
    @CsvSource({
        ", ALLOW, 50,,",
        "deny, DENY, 99.5,,",
        "refer, REFER,, fraud,",
        "slow, REVIEW,,,",
        "message, ALLOW,,,",
        "reject, NO_VERDICT,,, rejected",
        "ask, NO_VERDICT,,, input_required",
        "throw, FAILED,,, task_failed"
    })
    void readsEachOutcome(String payee, Verdict verdict, BigDecimal score, String referTo, String cause) {
        assertThat(agents.ask(call(payee, PATIENT))).isEqualTo(new AgentReply(verdict, score, referTo, cause));
    }

    @Test
    void cancelsATaskThatOutlivesItsDeadline() throws IOException {
        agents.ask(call("deny", PATIENT));

        assertThat(agents.ask(call("never", Duration.ofSeconds(2)))).isEqualTo(failed("timeout"));
        assertThat(serverSays.readLine()).matches("given [0-9]{1,4} ms");
        assertThat(serverSays.readLine()).isEqualTo("canceled");
    }
}
