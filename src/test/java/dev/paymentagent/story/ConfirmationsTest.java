package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A confirmation does what was shown, or nothing. */
class ConfirmationsTest extends AbstractControlsTest {

    @Test
    void aPreviewThatSaidHoldIsHeldAlthoughItsReasonHasPassed() {
        Client agent = addCaller("agent", USD_LIMITS);
        Response preview = agent.preview("Process payment of $300");
        putCaller("agent", USD_LIMITS.replace("'200'", "'350'"));

        assertThat(agent.choose(preview, 0).summary()).isEqualTo("202 awaiting_approval no");
        assertThat(charged()).isEmpty();
    }

    @Test
    void aPreviewThatWasRefusedIsNotPaidUnasked() {
        putBudget("few", "'window': 'day', 'currency': 'USD', 'max_amount': '1'");
        Response preview = billing.preview("Process payment of $10");
        delete(admin, "/budgets/few");

        assertThat(billing.choose(preview, 0).summary()).isEqualTo("202 awaiting_approval no");
        assertThat(charged()).isEmpty();
    }

    @Test
    void spendingChangesABudgetsTagButDoesNotSpoilAnEdit() {
        String definition = json("{'window': 'day', 'max_count': 5}");
        String read = admin.put("/budgets/few", definition).header("ETag");
        billing.pay("5");

        assertThat(admin.with("If-None-Match", read).get("/budgets/few").at("count"))
                .isEqualTo("1");
        assertThat(admin.with("If-Match", read).put("/budgets/few", definition).status())
                .isEqualTo(200);
    }

    @Test
    void anApprovalThatWasShownAsTheFirstOfTwoDoesNotPay() {
        Response held = addCaller("agent", USD_LIMITS).pay("450");
        Response shown = now(held);
        approve(finance, held);

        assertThat(approveAsShown(controller, shown).summary()).isEqualTo("409 wrong_state no");
        assertThat(charged()).isEmpty();
        assertThat(approveAsShown(controller, now(held)).summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("450.00");
    }

    @Test
    void anApprovalThatWasShownAsSchedulingDoesNotPayAtOnce() {
        Response shown = pay(
                billing,
                "'amount': '2000', 'pay_at': '%s'",
                service.clock.instant().plusSeconds(60));
        service.pass(Duration.ofSeconds(61));

        assertThat(approveAsShown(finance, shown).summary()).isEqualTo("409 wrong_state no");
        assertThat(charged()).isEmpty();
    }

    @Test
    void aRollbackIsRefusedIfItWouldRefundMoreThanWasShown() {
        String path = "/workflows/"
                + billing.key("flow")
                        .post(
                                "/workflows",
                                json(
                                        "{'steps': [{'id': 'a', 'amount': '3'}, {'id': 'b', 'amount': '2000', 'after': ['a']}]}"))
                        .at("id");
        runSteps();
        Response shown = billing.get(path);
        finance.post("/payments/" + shown.at("steps/1/payment_id") + "/approve", "{}");
        runSteps();

        assertThat(billing.post(path + "/rollback", tokenOf(shown)).status()).isEqualTo(409);
        assertThat(paid(PaymentKind.REFUND)).isEmpty();
        billing.post(path + "/rollback", tokenOf(billing.get(path)));
        assertThat(paid(PaymentKind.REFUND)).contains("3.00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /callers/agent | {'duplicate_window': 'PT%dH'}
            /budgets/few   | {'window': 'day', 'max_count': %d}
            """)
    void anEditOfWhatHasChangedSinceItWasReadIsRefused(String path, String definition) {
        String read = admin.put(path, json(definition, 1)).header("ETag");
        assertThat(admin.with("If-Match", read).put(path, json(definition, 2)).status())
                .isEqualTo(200);
        String saved = admin.get(path).header("ETag");

        assertThat(admin.with("If-Match", read).put(path, json(definition, 3)).status())
                .isEqualTo(412);
        assertThat(admin.with("If-None-Match", "*")
                        .put(path, json(definition, 3))
                        .status())
                .isEqualTo(412);
        assertThat(delete(admin.with("If-Match", read), path).status()).isEqualTo(412);
        assertThat(admin.get(path).header("ETag")).isEqualTo(saved);
        assertThat(delete(admin.with("If-Match", saved), path).status()).isEqualTo(204);
    }

    private void runSteps() {
        for (int turn = 0; turn < 3; turn++) {
            service.pass(Duration.ofSeconds(5));
            service.bean(WorkflowRunner.class).runOnce();
        }
    }

    private static Response approveAsShown(Client approver, Response shown) {
        return approver.post("/payments/" + shown.at("id") + "/approve", tokenOf(shown));
    }

    private static String tokenOf(Response shown) {
        return Json.write(Map.of("state_token", shown.at("state_token")));
    }
}
