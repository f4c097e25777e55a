package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.agent.FakeAgent.Reply;
import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.Deadline;
import dev.paymentagent.remote.LoopbackServer.Delivery;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class RiskAgentClientTest extends AgentFixture {

    private static final Reply WORKING = Reply.state("WORKING");

    @Test
    void sendsThePaymentAsDataWithTheTimeLeft() {
        settings.setProperty("payments.agents.risk.token", "t0ken");

        assertThat(agents().ask(call("dana", Duration.ofSeconds(20)))).isEqualTo(ALLOWED);

        JsonNode params = agent.params("SendMessage").get(0);
        assertThat(params.at("/message/parts")).isEqualTo(Json.MAPPER.readTree("""
                [{"data":{"amount":"50.00","currency":"USD","payee":"dana","customer":"cus_shop","kind":"charge","caller":"shop"}}]"""));
        assertThat(params.at("/metadata/timeout_ms").asLong()).isBetween(1L, 20_000L);
        assertThat(params.has("tenant")).isFalse();
        assertThat(agent.httpRequests())
                .hasSize(2)
                .allSatisfy(request -> assertThat(request.headers())
                        .containsEntry("A2A-Version", "1.0")
                        .containsEntry("Authorization", "Bearer t0ken"));
    }

    @Test
    void followsATaskThroughAFailedPoll() {
        agent.then(Reply.state("SUBMITTED"), WORKING, Reply.serverError(), Reply.allow());

        assertThat(ask()).isEqualTo(ALLOWED);
        assertThat(agent.count()).isOne();
        assertThat(agent.params("GetTask")).hasSize(3);
    }

    @Test
    void stopsPollingAfterThreeFailuresAndCancels() throws Exception {
        agent.then(WORKING, Reply.serverError());

        assertThat(ask()).isEqualTo(failed("server_error"));
        assertThat(agent.params("GetTask")).hasSize(3);
        assertThat(cancelledTask()).isEqualTo("t-1");
    }

    @Test
    void takesNoVerdictFromAnotherTask() {
        agent.then(WORKING, Reply.task("t-2", "COMPLETED", "{\"decision\":\"allow\"}"));

        assertThat(ask()).isEqualTo(failed("wrong_id"));
    }

    @Test
    void cancelsATaskStillRunningAtTheDeadline() throws Exception {
        RiskAgentClient agents = agents();
        agents.ask(call("dana", PATIENT));
        agent.then(WORKING);

        assertThat(agents.ask(call("dana", Duration.ofSeconds(1)))).isEqualTo(failed("timeout"));
        assertThat(cancelledTask()).isEqualTo("t-1");
    }

    @ParameterizedTest
    @EnumSource(names = {"HANG", "TRICKLE"})
    void givesUpAtTheAgentsOwnTimeout(Delivery delivery) {
        settings.setProperty("payments.agents.risk.timeout", "300ms");
        agent.then(Reply.allow().by(delivery));

        assertThat(ask()).isEqualTo(failed("timeout"));
    }

    @Test
    void triesToConnectThreeTimes() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress("127.0.0.1", 0));
            AgentHttp http = new AgentHttp(null);
            AtomicInteger attempts = new AtomicInteger();
            Supplier<HttpRequest> request = () -> {
                attempts.incrementAndGet();
                return http.request(URI.create("http://127.0.0.1:" + notListening.getLocalPort()))
                        .build();
            };

            assertThatThrownBy(() -> http.write(request, Deadline.after(PATIENT)))
                    .hasMessage("unreachable");
            assertThat(attempts).hasValue(3);
        }
    }

    @Test
    void knowsOnlyConfiguredAgents() {
        settings.setProperty("payments.agents.fraud-2.url", agent.url());
        AgentCall stranger =
                new AgentCall("other", "shop", PaymentKind.REFUND, Money.of("1", "USD"), null, PATIENT, null);

        assertThat(agents().timeouts()).isEqualTo(Map.of("risk", PATIENT, "fraud-2", Duration.ofSeconds(5)));
        assertThat(agents().ask(stranger)).isEqualTo(noVerdict("not_configured"));
        assertThat(agent.httpRequests()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"url, ''", "url, SECRET", "url, ftp://127.0.0.1", "timeout, 0s", "token, two SECRET words"})
    void aWrongSettingIsNamedAndNotQuoted(String field, String value) {
        settings.setProperty("payments.agents.risk." + field, value);

        assertThatThrownBy(this::agents)
                .rootCause()
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("payments.agents.risk." + field)
                .hasMessageNotContaining("SECRET");
    }

    private String cancelledTask() throws Exception {
        return agent.cancellation().get(30, TimeUnit.SECONDS).get("id").asString();
    }
}
