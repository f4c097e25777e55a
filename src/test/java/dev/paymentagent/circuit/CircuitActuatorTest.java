package dev.paymentagent.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;

import dev.paymentagent.agent.AgentConfiguration;
import dev.paymentagent.agent.ModelConfiguration;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.database.DatabaseConfiguration;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.webhook.EventPublisher;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.MediaType;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.test.context.TestSecurityContextHolder;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.web.servlet.MockMvc;
import tools.jackson.databind.JsonNode;

/** The circuits under Spring Boot's own configuration, with nothing else of the service. */
@SpringBootTest(
        classes = CircuitActuatorTest.OnlyCircuits.class,
        properties = {
            "spring.config.name=circuits",
            "spring.ai.openai.api-key=unused",
            "spring.ai.openai.base-url=http://127.0.0.1:1/v1",
            "management.endpoints.web.exposure.include=health,circuitbreakers,circuitbreakerevents",
            "management.endpoint.health.show-details=always",
            "payments.agent.fallback-model.name=small",
            "payments.agents.risk.url=http://127.0.0.1:1",
            "payments.agents.second-look.url=http://127.0.0.1:1",
            "resilience4j.circuitbreaker.instances.chatModel.sliding-window-size=5",
            "resilience4j.circuitbreaker.instances.agent-risk.sliding-window-size=4",
            "resilience4j.circuitbreaker.instances.agent-risk.failure-rate-threshold=50",
            "resilience4j.circuitbreaker.instances.agent-risk.wait-duration-in-open-state=5s"
        })
@AutoConfigureMockMvc(addFilters = false)
class CircuitActuatorTest {

    /** Not a component, so that other tests' scans pass it by. */
    @EnableAutoConfiguration
    @Import({AgentConfiguration.class, ModelConfiguration.class, CircuitConfiguration.class, DatabaseConfiguration.class
    })
    static class OnlyCircuits {
        @Bean
        FakeClock clock() {
            return new FakeClock();
        }

        @Bean
        AuditLog auditLog(JdbcClient jdbc) {
            return Samples.auditLog(jdbc);
        }

        @Bean
        EventPublisher eventPublisher() {
            return (topic, data) -> {};
        }
    }

    @Autowired
    private MockMvc mvc;

    @Autowired
    private CircuitRegistry circuits;

    @Autowired
    private FakeClock clock;

    @Autowired
    private JdbcClient jdbc;

    @Autowired
    private MeterRegistry metrics;

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry settings) {
        String url = TestDatabases.newSqliteUrl();
        settings.add("spring.datasource.url", () -> url);
    }

    @Test
    void theActuatorFollowsAnOutageAndQuotesNoUpstreamText() throws Exception {
        Circuit payments = circuits.named("paymentService");
        assertThatThrownBy(() -> payments.call(
                        Duration.ZERO,
                        Duration.ZERO,
                        timeout -> {
                            throw new IllegalStateException("upstream says: card 4242");
                        },
                        answer -> Optional.empty()))
                .hasMessageContaining("4242");
        assertThat(calls(payments, "FFF")).containsExactly(true, true, false);

        assertThat(shown("paymentService").path("state").asString()).isEqualTo("OPEN");
        assertThat(shown("paymentService").path("failedCalls").asInt()).isEqualTo(3);
        assertThat(shown("paymentService").path("notPermittedCalls").asInt()).isEqualTo(1);
        assertThat(metrics.get("resilience4j.circuitbreaker.state")
                        .tags("name", "paymentService", "state", "open")
                        .gauge()
                        .value())
                .isEqualTo(1);
        JsonNode health = read("/actuator/health");
        assertThat(health.path("status").asString()).isEqualTo("UP");
        assertThat(health.toString()).contains("CIRCUIT_OPEN");

        clock.advance(Duration.ofSeconds(60));
        assertThat(shown("paymentService").path("state").asString()).isEqualTo("HALF_OPEN");
        calls(payments, "S");
        JsonNode events = read("/actuator/circuitbreakerevents/paymentService");
        assertThat(events.findValues("stateTransition").stream()
                        .filter(JsonNode::isString)
                        .map(JsonNode::asString))
                .containsExactly(
                        "State transition from CLOSED to OPEN",
                        "State transition from OPEN to HALF_OPEN",
                        "State transition from HALF_OPEN to CLOSED");
        assertThat(events.toString()).contains("timeout", "NOT_PERMITTED").doesNotContain("4242");
    }

    @Test
    void resilience4jsOwnKeysSetTheRule() {
        assertThat(calls(circuits.named("chatModel"), "FFFFFF")).containsExactly(true, true, true, true, true, false);
        assertThat(circuits.named("chatModel").snapshot().threshold()).isEqualTo(5);

        Circuit risk = circuits.named("agent-risk");
        assertThat(calls(risk, "SFSFS")).containsExactly(true, true, true, true, false);
        assertThat(risk.snapshot().retryAfter()).isEqualTo(Duration.ofSeconds(5));
        assertThat(metrics.get("resilience4j.circuitbreaker.state")
                        .tags("name", "agent-risk", "state", "open")
                        .gauge()
                        .value())
                .isEqualTo(1);
    }

    @Test
    void anOperatorsChangeIsStored() throws Exception {
        TestSecurityContextHolder.setAuthentication(new TestingAuthenticationToken(Caller.LOCAL, null));
        assertThat(change("fallbackModel", "FORCE_OPEN").getContentAsString()).contains("FORCED_OPEN");
        assertThat(storedPhase()).isEqualTo("forced");
        assertThat(change("fallbackModel", "DISABLE").getStatus()).isEqualTo(400);
        assertThat(change("fallbackModel", "AJAR").getStatus()).isEqualTo(400);
        assertThat(shown("fallbackModel").path("state").asString()).isEqualTo("FORCED_OPEN");

        assertThat(change("fallbackModel", "CLOSE").getStatus()).isEqualTo(200);
        assertThat(storedPhase()).isEqualTo("closed");
    }

    @Test
    void everyKnownCircuitIsListedAndNoRequestAddsOne() throws Exception {
        assertThat(change("invented", "CLOSE").getStatus()).isEqualTo(404);

        assertThat(read("/actuator/circuitbreakers").path("circuitBreakers").propertyNames())
                .containsExactlyInAnyOrder(
                        "paymentService", "chatModel", "fallbackModel", "agent-risk", "agent-second-look");
    }

    /** Makes a call for each letter, S to succeed and F to fail, and says which were admitted. */
    private static List<Boolean> calls(Circuit circuit, String results) {
        return results.chars()
                .mapToObj(result -> circuit.call(
                                Duration.ZERO,
                                Duration.ZERO,
                                timeout -> result,
                                answer -> answer == 'F' ? Optional.of("timeout") : Optional.empty())
                        .isPresent())
                .toList();
    }

    private String storedPhase() {
        return jdbc.sql("SELECT phase FROM circuits WHERE name = 'fallbackModel'")
                .query(String.class)
                .single();
    }

    private JsonNode shown(String name) throws Exception {
        return read("/actuator/circuitbreakers").path("circuitBreakers").path(name);
    }

    private JsonNode read(String path) throws Exception {
        return Json.MAPPER.readTree(
                mvc.perform(get(path)).andReturn().getResponse().getContentAsString());
    }

    private MockHttpServletResponse change(String name, String state) throws Exception {
        return mvc.perform(post("/actuator/circuitbreakers/" + name)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content(Json.write(Map.of("updateState", state))))
                .andReturn()
                .getResponse();
    }
}
