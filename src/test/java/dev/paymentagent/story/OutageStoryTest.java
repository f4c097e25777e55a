package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;

/** The story that the README tells, with a model on loopback and a clock that the test moves. */
@ContextConfiguration(initializers = ModelInitializer.class)
class OutageStoryTest extends AbstractServiceTest {

    @Autowired
    private FakeModel model;

    @Autowired
    private FakeClock clock;

    private SandboxProvider sandbox;
    private Client client;

    @BeforeEach
    void reset() {
        model.reset();
        sandbox = service.sandbox();
        client = service.client();
    }

    @Test
    void aHealthyPaymentTakesOneModelCall() {
        model.then(FakeModel.Reply.pay("100", "USD"));

        Response paid = client.say("Process payment of $100");

        assertThat(paid.summary()).isEqualTo("201 succeeded yes");
        assertThat(paid.at("amount")).isEqualTo("100.00");
        assertThat(paid.at("decided_by")).isEqualTo("model");
        assertThat(paid.at("message")).contains("sandbox");
        assertThat(client.get(paid.header("Location")).at("id")).isEqualTo(paid.at("id"));
        assertThat(model.requests()).hasSize(1);
        assertThat(sandbox.status().charges()).isEqualTo(1);
        assertThat(actuatorState()).isEqualTo("CLOSED");
    }

    @Test
    void theFourthAndFifthAttemptsReachNeitherServiceNorModel() {
        openTheCircuit();

        for (int attempt = 4; attempt <= 5; attempt++) {
            Response refused = client.say("Process payment of $50");
            assertThat(refused.summary()).isEqualTo("503 circuit_open no");
            assertThat(refused.at("detail"))
                    .isEqualTo("The payment service is temporarily unavailable. Please try again later.");
            assertThat(refused.header("Retry-After")).isEqualTo("60");
            assertThat(client.get("/runs/" + refused.at("run_id")).at("outcome"))
                    .isEqualTo("circuit_open");
        }
        assertThat(client.pay("5").summary()).isEqualTo("503 circuit_open no");
        assertThat(sandbox.status().calls()).isEqualTo(3);
        assertThat(model.requests()).hasSize(3);
        assertThat(actuatorState()).isEqualTo("OPEN");
        assertThat(client.get("/actuator/health/readiness").status()).isEqualTo(200);
    }

    @Test
    void afterTheCooldownATrialThatSucceedsClosesTheCircuit() {
        openTheCircuit();
        sandbox.switchTo(SandboxMode.UP);
        model.then(FakeModel.Reply.pay("25", "USD"));

        clock.advance(Duration.ofSeconds(59));
        assertThat(client.say("Process payment of $25").header("Retry-After")).isEqualTo("1");
        clock.advance(Duration.ofSeconds(1));

        assertThat(client.say("Process payment of $25").summary()).isEqualTo("201 succeeded yes");
        assertThat(actuatorState()).isEqualTo("CLOSED");
    }

    @Test
    void racingCallersSendOneTrialAndItsFailureOpensTheCircuitAgain() throws Exception {
        openTheCircuit();
        clock.advance(Duration.ofSeconds(60));

        List<String> replies =
                Race.of(40, caller -> client.say("Process payment of $50").summary());

        assertThat(replies).containsOnlyOnce("502 provider_unavailable no");
        assertThat(replies).containsOnly("502 provider_unavailable no", "503 circuit_open no");
        assertThat(sandbox.status().calls()).isEqualTo(4);
        assertThat(client.pay("5").header("Retry-After")).isEqualTo("60");
    }

    @ParameterizedTest
    @EnumSource(names = {"UP", "DECLINE"})
    void aSuccessOrADeclineEndsTheStreak(SandboxMode answering) {
        for (SandboxMode mode :
                List.of(SandboxMode.DOWN, SandboxMode.DOWN, answering, SandboxMode.DOWN, SandboxMode.DOWN)) {
            sandbox.switchTo(mode);
            client.pay("5");
        }

        assertThat(sandbox.status().calls()).isEqualTo(5);
        assertThat(client.get("/circuits").at("overall_status")).isEqualTo("ALL_CLOSED");
    }

    private void openTheCircuit() {
        model.then(FakeModel.Reply.pay("50", "USD"));
        assertThat(client.put("/sandbox", "{\"mode\":\"down\"}").at("mode")).isEqualTo("down");
        for (int attempt = 1; attempt <= 3; attempt++) {
            assertThat(client.say("Process payment of $50").summary()).isEqualTo("502 provider_unavailable no");
        }
    }

    private String actuatorState() {
        return client.get("/actuator/circuitbreakers").at("circuitBreakers/paymentService/state");
    }
}
