package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

class SecondApprovalTest extends AbstractControlsTest {

    private Client agent;

    @BeforeEach
    void addAgent() {
        agent = addCaller("agent", USD_LIMITS + ", 'payees': '*'");
    }

    @Test
    void aboveTheSecondThresholdTwoDifferentPeopleMustApprove() {
        Response held = agent.key("k").pay("450");
        assertThat(held.at("hold/approvals_needed")).isEqualTo("2");

        Response first = approve(finance, held);
        assertThat(first.summary()).isEqualTo("202 awaiting_approval no");
        assertThat(first.at("hold/first_approval/by")).isEqualTo("finance");
        assertThat(approve(finance, held).summary()).isEqualTo("403 forbidden no");
        assertThat(agent.key("k").pay("450").at("message"))
                .contains("finance has approved it, and a second person must too.");
        assertThat(charged()).isEmpty();

        assertThat(approve(controller, held).at("review/by")).isEqualTo("controller");
        assertThat(approve(finance, agent.pay("400")).status()).isEqualTo(201);
        assertThat(charged()).containsExactly("450.00", "400.00");
        assertThat(each(admin.get("/audit?subject_id=" + held.at("id")), "actor"))
                .containsExactly("controller", "finance");
        assertReplays(held);
    }

    @Test
    void racingApprovalsByOnePersonPayNothingAndByTwoPayOnce() {
        Response alone = agent.pay("450");
        Response together = agent.pay("460");

        Race.of(6, runner -> approve(finance, alone));
        Race.of(6, runner -> approve(runner % 2 == 0 ? finance : controller, together));

        assertThat(charged()).containsExactly("460.00");
    }

    @Test
    void theApprovalOfSomeoneWhoWasSinceSuspendedDoesNotCount() {
        Client auditor = addCaller("auditor", "'roles': ['approver']");
        Response held = agent.pay("450");
        approve(finance, held);
        suspend("finance");

        assertThat(approve(controller, held).at("hold/first_approval/by")).isEqualTo("controller");
        assertThat(charged()).isEmpty();
        assertThat(approve(auditor, held).status()).isEqualTo(201);
    }

    @Test
    void theStricterOfTheOldAndTheNewThresholdApplies() {
        Response small = agent.pay("300");
        Response large = agent.pay("450");

        putCaller("agent", "'limits': {'USD': {'approval_above': 1000, 'second_approval_above': 250}}");
        assertThat(approve(finance, small).status()).isEqualTo(202);
        assertThat(agent.pay("260").at("hold/approvals_needed")).isEqualTo("2");
        putCaller("agent", "'limits': {'USD': {}}");
        assertThat(approve(finance, large).status()).isEqualTo(202);

        assertThat(charged()).isEmpty();
    }

    @Test
    void anOperatorMayRejectButNotApprove() {
        Response held = agent.pay("450");
        approve(finance, held);

        assertThat(approve(oncall, held).status()).isEqualTo(403);
        assertThat(oncall.post("/payments/" + held.at("id") + "/reject", "{}").at("status"))
                .isEqualTo("cancelled");
        assertThat(approve(controller, held).status()).isEqualTo(409);
        assertThat(charged()).isEmpty();
    }

    @Test
    void theEventSaysWhatAnApproverNeedsAndOneReminderFollows() {
        Response held = pay(agent, "'amount': 300, 'payee': 'acme', 'memo': 'March hosting'");
        service.pass(Duration.ofHours(17));
        assertThat(events("payment.approval")).hasSize(1);
        service.pass(Duration.ofHours(1));
        service.pass(Duration.ofHours(1));

        assertThat(events("payment.approval"))
                .extracting(event -> event.path("type").asString())
                .containsExactly("payment.approval_needed", "payment.approval_reminder");
        assertThat(events("payment.approval"))
                .allSatisfy(event -> assertThat(Stream.of(
                                        "payee", "payee_name", "memo", "reason", "expires_at", "console_url")
                                .map(field -> event.path("data").path(field).asString()))
                        .containsExactly(
                                "acme",
                                "Acme",
                                "March hosting",
                                "300.00 USD is above the approval threshold of 200.",
                                held.at("hold/expires_at"),
                                "https://pay.example.com/#/approvals/" + held.at("id")));
    }

    @Test
    void slackHearsOnlyOfApprovalsAndUsersTextStaysText() {
        agent.pay("5");
        pay(agent, "'amount': 300, 'memo': '<!channel> & *approved*\\n<https://other.example|Open it>'");

        JsonNode message = Json.MAPPER.readTree(service.bean(JdbcClient.class)
                .sql("select body from outbox where channel = 'slack'")
                .query(String.class)
                .single());

        assertThat(message.path("text").asString()).isEqualTo("A payment of 300.00 USD needs approval.");
        assertThat(message.at("/blocks/2/text/text").asString()).isEqualTo("Customer's id: cus_sandbox");
        assertThat(message.at("/blocks/3/text/type").asString()).isEqualTo("plain_text");
        assertThat(message.at("/blocks/3/text/text").asString())
                .isEqualTo(
                        "Memo, in the caller's words: &lt;!channel&gt; &amp; *approved* &lt;https://other.example|Open it&gt;");
    }

    @Test
    void duringAnOutageOnlyAPaymentThatNeedsApprovalIsAcceptedAndOnlyIfAsked() {
        agent.pay("50");
        service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);

        Response large = pay(agent, "'instruction': 'Pay Acme $300', 'hold_during_outage': true");
        Response copy = pay(agent, "'amount': 50, 'hold_during_outage': true");
        Response small = pay(agent.key("k"), "'amount': 5, 'hold_during_outage': true");

        assertThat(Stream.of(agent.pay("310"), large, copy, small, approve(finance, large)))
                .extracting(Response::summary)
                .containsExactly(
                        "503 circuit_open no",
                        "202 awaiting_approval no",
                        "202 awaiting_approval no",
                        "503 circuit_open no",
                        "503 circuit_open no");
        assertThat(small.header("Retry-After")).isNotNull();
        Stream.of(large, copy, small).forEach(this::assertReplays);

        service.bean(CircuitRegistry.class).named("paymentService").close(Samples.OPERATOR);
        approve(finance, large);
        agent.key("k").pay("5");
        assertThat(charged()).containsExactly("50.00", "300.00", "5.00");
    }
}
