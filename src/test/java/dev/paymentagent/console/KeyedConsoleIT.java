package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.springai.FakeModel;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.workflow.WorkflowRunner;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The console with API keys, roles and a model. */
@ContextConfiguration(initializers = ModelInitializer.class)
class KeyedConsoleIT extends AbstractConsoleTest {

    @Autowired
    private FakeModel model;

    @DynamicPropertySource
    static void callers(DynamicPropertyRegistry registry) {
        register(
                registry,
                TestService.caller("shop", "client"),
                TestService.caller("finance", "client,approver"),
                TestService.caller("controller", "approver"),
                TestService.caller("oncall", "operator"),
                new String[] {"payments.limits.USD.second-approval-above=5000"});
    }

    @AfterEach
    void resetModel() {
        model.reset();
    }

    @Test
    void aKeyIsAskedForCheckedAndKeptOnlyInTheTab() {
        visit("");
        browser.type("key", "wrong", Keys.ENTER);
        browser.sees("That key was not accepted");
        browser.type("key", "shop-key", Keys.ENTER);
        browser.sees("Make a payment", "Your limits", "10,000 USD");
        assertThat(browser.buttons()).doesNotContain("Break the service");
        assertThat(browser.run("return localStorage.length + document.cookie + location.search"))
                .isEqualTo("0");

        browser.click("Sign out");

        browser.sees("API key");
        assertThat(browser.run("return JSON.stringify(sessionStorage)"))
                .asString()
                .doesNotContain("shop-key");
    }

    @Test
    void aHeldPaymentIsPaidOnceWhenAnApproverApprovesIt() {
        model.then(FakeModel.Reply.pay("2500", "USD"));
        signIn("shop", "");
        browser.type("instruction", "Please process a payment of $2,500", Keys.ENTER);
        browser.click("Send for approval");
        browser.seesIn(".verdict", "Not charged yet");
        visit("approvals");
        browser.sees("Deciding takes the approver role");
        assertThat(browser.buttons()).containsExactly("Withdraw");
        browser.click("Sign out");

        signIn("finance", "approvals");
        browser.sees(
                "2,500.00 USD", "Please process a payment of $2,500", "above the approval threshold", "Asked by shop");
        browser.click("Approve");
        browser.type("reason", "Matches the invoice");
        assertThat(charges()).isZero();
        browser.doubleClick("Approve and pay");

        browser.seesIn("dialog .verdict", "Charged");
        browser.seesIn("main", "Nothing is waiting");
        assertThat(charges()).isEqualTo(1);
        Response paid = as("shop").get("/payments");
        assertThat(paid.at("data/0/review/by")).isEqualTo("finance");
        assertThat(paid.at("data/0/review/reason")).isEqualTo("Matches the invoice");
    }

    @Test
    void anApproverRejectsAnothersPaymentAndCanOnlyWithdrawItsOwn() {
        String others = as("shop").pay("3000").at("id");
        String own = as("finance").pay("4000").at("id");
        signIn("finance", "approvals");
        browser.sees("Another approver must decide your own");
        assertThat(browser.buttons()).containsExactly("Approve", "Reject", "Withdraw");

        for (String verb : List.of("Reject", "Withdraw")) {
            browser.click(verb);
            browser.click(verb);
            browser.eventually(() -> assertThat(browser.buttons()).doesNotContain(verb));
        }

        assertThat(as("finance").get("/payments/" + others).at("cause")).isEqualTo("rejected");
        assertThat(as("finance").get("/payments/" + own).at("cause")).isEqualTo("withdrawn");
        assertThat(charges()).isZero();
    }

    @Test
    void aPausedRunIsResumedFromTheApprovals() {
        model.then(FakeModel.Reply.call("find_payments", "{}").usage(19_000, 10), FakeModel.Reply.pay("50", "USD"));
        assertThat(as("shop").say("Pay $50").at("status")).isEqualTo("paused");
        signIn("finance", "approvals");
        browser.sees("Run out of budget", "Pay $50", "19010 tokens");

        browser.click("Resume");
        browser.click("Resume the run");

        browser.seesIn("dialog .verdict", "Charged");
        browser.click("View the run");
        browser.seesIn(".timeline", "Brake run:max_tokens", "Resumed by finance", "Payment succeeded");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void aRunIsToldReplayedAndDownloadedWithoutPayingAgain() {
        model.then(FakeModel.Reply.pay("50", "USD").usage(300, 20));
        String run = as("shop").say("Pay $50").at("run_id");
        signIn("oncall", "runs");
        browser.click("Pay $50");
        browser.seesIn(".timeline", "Model turn", "320 tokens", "Policy: within limits", "Provider attempt: paid");

        browser.click("Replay");
        browser.sees("The replay matches the record");
        browser.choose("level", "trace");
        browser.click("Replay");
        browser.seesIn(".sentences", "shop asked");
        browser.choose("level", "counterfactual");
        browser.type("changes", "{oops", Keys.ENTER);
        browser.sees("The changes are not JSON");
        browser.type("changes", "{\"limits\":{\"USD\":{\"approval_above\":\"10\"}}}", Keys.ENTER);
        browser.seesIn("tbody", "Decision pay hold", "Brakes None policy:approval");
        browser.click("Download the packet");

        Path packet = browser.folder().resolve(run + ".json");
        browser.eventually(() -> assertThat(packet).content().contains("\"goal\": \"Pay $50\""));
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void aWorkflowShowsWhichFailureSkippedWhichAndIsRolledBack() {
        String id = as("shop").post("/workflows", """
                {"steps": [
                  {"id": "deposit", "amount": "10"},
                  {"id": "balance", "amount": "20000", "after": ["deposit"]},
                  {"id": "shipping", "amount": "3", "after": ["balance"]},
                  {"id": "tip", "amount": "1", "after": ["shipping"]}]}""").at("id");
        signIn("shop", "workflows");
        browser.sees("4 waiting");
        browser.click(id);
        browser.sees("Comes after deposit");
        assertThat(browser.buttons()).containsExactly("Cancel");

        for (int step = 0; step < 4; step++) {
            service.bean(WorkflowRunner.class).runOnce();
        }

        browser.seesIn("[data-key=balance]", "Failed", "Its failure skipped shipping, tip");
        browser.seesIn("[data-key=tip]", "Skipped");
        browser.sees("1 succeeded, 1 failed, 2 skipped");
        browser.click("Roll back");
        browser.click("Refund every charge");
        browser.seesIn("[data-key=deposit]", "10.00 of it is refunded");
        assertThat(charges()).isEqualTo(1);
        assertThat(service.sandbox().status().refunds()).isEqualTo(1);
    }

    @Test
    void anOperatorSwitchesAToolOffAndClosesACircuit() {
        service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);
        signIn("oncall", "circuits");

        browser.click("Close paymentService");
        browser.click("Close the circuit");
        browser.sees("All circuits closed");
        browser.click("Switch off process_payment");
        browser.click("Switch off");

        browser.sees("process_payment is off");
        assertThat(as("shop").pay("5").at("code")).isEqualTo("policy_denied");
    }

    @Test
    void anOperatorStopsOneCallerAndLetsItPayAgain() {
        signIn("oncall", "circuits");
        browser.click("Switch off process_payment");
        browser.type("caller", "shpo", Keys.ENTER);
        browser.sees("caller must be one of controller, finance, oncall, shop");
        browser.type("caller", "shop", Keys.ENTER);
        browser.sees("Off for shop");
        assertThat(as("shop").pay("5").at("code")).isEqualTo("policy_denied");
        assertThat(as("finance").pay("5").status()).isEqualTo(201);

        browser.click("Switch on process_payment for shop");
        browser.click("Switch on");

        browser.sees("process_payment is on for shop");
        assertThat(as("shop").pay("5").status()).isEqualTo(201);
    }

    @Test
    void onlyItsOwnerIsOfferedTheRefundOfAPayment() {
        String others = as("shop").pay("5").at("id");
        String own = as("finance").pay("6").at("id");

        signIn("finance", "payments/" + others);
        browser.sees("Payment of 5.00 USD");
        assertThat(browser.buttons()).isEmpty();

        visit("payments/" + own);
        browser.sees("Payment of 6.00 USD");
        assertThat(browser.buttons()).containsExactly("Refund");
    }

    private Client as(String caller) {
        return client.as(caller + "-key");
    }

    private void signIn(String caller, String page) {
        visit(page);
        browser.type("key", caller + "-key", Keys.ENTER);
        browser.seesIn("#bar", caller);
    }

    @Test
    void twoPeopleApproveALargePaymentAfterReadingItsMemo() {
        String id = as("shop")
                .post(
                        "/payments",
                        "{\"amount\": 6000, \"memo\": \"<b>March</b> hosting\", \"invoice_number\": \"INV-7\"}")
                .at("id");

        signIn("oncall", "approvals");
        browser.sees("<b>March</b> hosting", "INV-7", "Two people must approve");
        assertThat(browser.buttons()).containsExactly("Reject");
        browser.click("Sign out");

        signIn("finance", "approvals");
        browser.click("Approve");
        browser.click("Give the first approval");
        browser.seesIn("main", "finance has approved. A second person must too.");
        assertThat(charges()).isZero();

        as("controller").post("/payments/" + id + "/approve", "{}");
        browser.seesIn("main", "Nothing is waiting");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void aReplayTellsThatTheLedgerRefusedWhatTheAgentHadDecided() {
        String order = "{\"amount\": 5, \"invoice_number\": \"INV-7\"}";
        as("shop").post("/payments", order);

        signIn("oncall", "runs/" + as("shop").post("/payments", order).at("run_id"));
        browser.click("Replay");

        browser.sees("The ledger then overruled the recorded decision: This payee's invoice number already belongs to");
    }
}
