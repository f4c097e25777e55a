package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeAgent;
import dev.paymentagent.agent.FakeAgent.Reply;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = "payments.risk-agent=risk")
class RiskAgentsTest extends AbstractServiceTest {

    private static final FakeAgent RISK = new FakeAgent();
    private static final FakeAgent FRAUD = new FakeAgent();

    private Client client;

    @DynamicPropertySource
    static void agents(DynamicPropertyRegistry settings) {
        settings.add("payments.agents.risk.url", RISK::url);
        settings.add("payments.agents.fraud.url", FRAUD::url);
    }

    @BeforeEach
    void start() {
        RISK.reset();
        FRAUD.reset();
        client = service.client();
    }

    @Test
    void theVerdictIsFollowed() {
        RISK.then(Reply.allow(), Reply.deny(), Reply.review());

        assertThat(client.pay("5").summary()).isEqualTo("201 succeeded yes");
        assertThat(client.say("Pay $5").summary()).isEqualTo("403 policy_denied no");
        assertThat(client.pay("5").at("fallback/name")).isEqualTo("human_review");
        assertThat(service.sandbox().status().calls()).isEqualTo(1);
    }

    @Test
    void anAllowDoesNotLiftAHold() {
        RISK.then(Reply.allow());

        assertThat(client.pay("2000").at("status")).isEqualTo("awaiting_approval");
    }

    @Test
    void withTheAgentDownTheLastScoreIsShownToTheReviewerAndNeverPaidOn() {
        RISK.then(Reply.allow(), Reply.failedTask());
        client.pay("5");
        service.clock.advance(Duration.ofSeconds(90));

        Response held = client.pay("5");

        assertThat(held.summary()).isEqualTo("202 awaiting_approval no");
        assertThat(client.get("/payments/" + held.at("id")).at("hold/reason")).contains("is 7, 90 seconds old");
        assertThat(service.sandbox().status().charges()).isEqualTo(1);
    }

    @Test
    void eachDestinationHasItsOwnCircuit() {
        RISK.then(Reply.refer("fraud"));
        FRAUD.then(Reply.failedTask());

        List<String> causes = Stream.generate(() -> client.pay("5").at("fallback/cause"))
                .limit(4)
                .toList();

        assertThat(causes).endsWith("circuit_open");
        assertThat(List.of(RISK.count(), FRAUD.count())).containsExactly(4, 3);
        assertThat(client.get("/actuator/circuitbreakers").at("circuitBreakers/agent-risk/state"))
                .isEqualTo("CLOSED");
    }

    @Test
    void aReferralIsFollowedOnlyToAConfiguredAgent() {
        RISK.then(Reply.refer("fraud"), Reply.refer("elsewhere"));
        FRAUD.then(Reply.allow());

        assertThat(client.pay("5").at("status")).isEqualTo("succeeded");
        assertThat(client.pay("5").at("fallback/cause")).isEqualTo("unknown_agent");
    }

    @Test
    void agentsThatPassItBackAndForthLoseItToAPerson() {
        RISK.then(Reply.refer("fraud"));
        FRAUD.then(Reply.refer("risk"));

        Response held = client.pay("5");

        assertThat(held.at("status")).isEqualTo("awaiting_approval");
        assertThat(held.brakes()).containsExactly("handoff:loop escalate");
        assertThat(RISK.count() + FRAUD.count()).isEqualTo(2);
    }
}
