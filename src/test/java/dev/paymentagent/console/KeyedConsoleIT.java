package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestService;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import tools.jackson.databind.JsonNode;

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
                TestService.caller("root", "admin"),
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
        browser.sees("2,500.00 USD", "above the approval threshold");
        browser.click("Approve");
        browser.seesIn("dialog", "Please process a payment of $2,500", "Asked by shop");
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
        browser.sees("Run out of budget", "Pay $50", "19,010 tokens");

        browser.click("Resume");
        browser.click("Resume the run");

        browser.seesIn("dialog .verdict", "Charged");
        browser.click("View the run");
        browser.seesIn(".timeline", "Brake: Token limit", "Resumed by finance", "Payment succeeded");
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
        browser.choose("level", "");
        browser.lacks("shop asked");
        browser.type("changes", "{oops", Keys.ENTER);
        browser.sees("The changes are not JSON");
        browser.type("changes", "{\"limits\":{\"USD\":{\"approval_above\":\"10\"}}}", Keys.ENTER);
        browser.seesIn("tbody", "Decision pay hold", "Brakes None Needs approval, which holds it");
        browser.click("Download the packet");

        Path packet = browser.folder().resolve(run + ".json");
        browser.eventually(() -> assertThat(packet).content().contains("\"goal\":\"Pay $50\""));
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void anOperatorSwitchesAToolOffAndClosesACircuit() {
        service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);
        signIn("oncall", "circuits");

        browser.click("Close: Payment provider");
        browser.click("Close the circuit");
        browser.sees("All circuits closed");
        browser.click("Switch off paying");
        browser.click("Switch off");

        browser.seesIn("#bar", "Paying is switched off");
        assertThat(as("shop").pay("5").at("code")).isEqualTo("policy_denied");
    }

    @Test
    void anOperatorStopsOneCallerAndLetsItPayAgain() {
        signIn("oncall", "circuits");
        browser.click("Switch off paying");
        browser.choose("caller", "shop");
        browser.click("Switch off");
        browser.sees("Off for shop");
        assertThat(as("shop").pay("5").at("code")).isEqualTo("policy_denied");
        assertThat(as("finance").pay("5").status()).isEqualTo(201);

        browser.click("Switch on paying for shop");
        browser.click("Switch on");

        browser.sees("Paying is on for shop");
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

    @Test
    void switchingAToolOnForOneCallerSaysThatItIsStillOffForAll() {
        as("oncall").put("/tools/process_payment", "{\"enabled\": false}");
        assertThat(as("oncall")
                        .put("/tools/process_payment", "{\"enabled\": false, \"caller\": \"shop\"}")
                        .at("enabled"))
                .isEqualTo("false");
        signIn("oncall", "circuits");

        browser.click("Switch on paying for shop");
        browser.click("Switch on");

        browser.sees("Paying is still off for shop");
    }

    @Test
    void theLinkInANoticeOpensOneApprovalOnAPhone() {
        addPayee(as("oncall"), "acme", "Acme Supplies", "acct_1");
        as("root").put("/budgets/monthly", "{\"currency\": \"USD\", \"window\": \"month\", \"max_amount\": \"9000\"}");
        String order = "{\"amount\": 2000, \"payee\": \"acme\", \"memo\": \"March hosting\"}";
        addPayee(as("oncall"), "acme", "Acme Supplies", "acct_2");
        as("finance").post("/payments/" + as("shop").post("/payments", order).at("id") + "/approve", "{}");
        String id = as("shop").post("/payments", order).at("id");
        browser.resize(360, 740);

        signIn("finance", "approvals/" + id);

        browser.sees(
                "To Acme Supplies",
                "Asked by shop",
                "March hosting",
                "above the approval threshold",
                "It is like 2,000.00 USD to Acme Supplies",
                "oncall changed the payee's account",
                "7,000.00 USD of 9,000.00 USD left",
                "Approvals None yet");
        browser.click("Approve");
        browser.click("Approve and pay");
        browser.seesIn("dialog .verdict", "Charged");
        browser.click("Done");
        browser.sees("finance decided it");
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void everyHeldPaymentIsListedWithTheMostUrgentFirst() {
        for (int amount = 1001; amount <= 1053; amount++) {
            as("shop").pay("" + amount);
            service.clock.advance(Duration.ofSeconds(1));
        }

        signIn("finance", "approvals");

        browser.seesIn("tbody tr", "1,001.00 USD");
        assertThat((Long) browser.run("return document.documentElement.scrollHeight"))
                .isLessThan(5000);
        assertThat(browser.buttons()).filteredOn("Approve"::equals).hasSize(53);
    }

    @Test
    void anAgentIsAddedGivenAKeySuspendedAndAudited() {
        addPayee(as("oncall"), "acme", "Acme Supplies", "acct_1");

        signIn("root", "agents");
        browser.click("Add an agent");
        browser.type("name", "bills");
        browser.tick("Acme Supplies");
        browser.type("per_payment.0", "$75");
        browser.click("Save");
        browser.sees("May pay Acme Supplies", "75 USD");
        browser.click("Make a key");
        browser.sees("Copy it now");
        browser.paints("dialog .secret");
        Client agent = client.as(browser.find("dialog .secret").getText());
        browser.click("Done");
        assertThat(agent.post("/payments", "{\"amount\": 40, \"payee\": \"acme\"}")
                        .status())
                .isEqualTo(201);
        assertThat(agent.post("/payments", "{\"amount\": 80, \"payee\": \"acme\"}")
                        .at("code"))
                .isEqualTo("policy_denied");
        browser.sees("40.00 USD of 500 USD today");

        browser.click("Suspend bills");
        browser.type("reason", "It loops", Keys.ENTER);
        browser.sees("root suspended it", "It loops");
        assertThat(agent.pay("5").status()).isEqualTo(403);
        browser.click("Revoke");
        browser.click("Revoke the key");
        browser.sees("It has no key yet");
        assertThat(agent.pay("5").status()).isEqualTo(401);
        assertThat(charges()).isOne();
        browser.click("Audit trail");
        browser.seesIn("tbody", "Created agent bills", "Suspended agent bills", "Deleted key key_", "of bills");
    }

    @Test
    void savingAnAgentUneditedKeepsEveryPower() {
        as("root").put("/callers/bills", """
          {"payees": "*", "tools": ["process_payment", "refund_payment"], "limits": {"USD": {"per_payment": "70", "second_approval_above": "5000"}},
           "duplicate_window": "PT5M", "trust_model": "unopposed", "refunds_for": ["shop"], "subjects": ["robot"], "require_payee": true,
           "customer": "cus_1", "payment_method": "pm_1", "expires_at": "2099-01-01T12:30:00Z"}""");
        JsonNode before = as("root").get("/callers/bills").json();
        signIn("root", "agents/bills");
        browser.click("Edit its powers");

        browser.click("Save");

        browser.sees("Saved bills");
        assertThat(as("root").get("/callers/bills").json()).isEqualTo(before);
    }

    @Test
    void aBudgetShowsWhatItWouldHaveStoppedBeforeItIsSaved() {
        List.of("60", "61", "62").forEach(as("shop")::pay);
        signIn("root", "agents");
        browser.click("Add a budget");
        browser.type("id", "monthly");

        browser.type("currency", "USD");
        browser.type("max_amount", "130", Keys.ENTER);

        browser.seesIn("dialog", "1 of 3 past payments would have been refused", "62.00 USD");
        assertThat(as("root").get("/budgets/monthly").status()).isEqualTo(404);
        browser.type("max_amount", "200", Keys.ENTER);
        browser.seesIn("dialog", "would have stopped none");
        browser.click("Save the budget");
        browser.seesIn("main", "17.00 USD of 200.00 USD left");
        assertThat(as("shop").pay("18").status()).isEqualTo(403);
        assertThat(charges()).isEqualTo(3);
    }

    @Test
    void aRevokedKeyLandsOnSignInWithTheReason() {
        as("root").put("/callers/bills", "{}");
        Response made = as("root").post("/callers/bills/keys", "");
        visit("payments");
        browser.type("key", made.at("key"), Keys.ENTER);
        browser.sees("No payments yet");

        as("root").send("DELETE", "/callers/bills/keys/" + made.at("id"), new byte[0]);

        browser.sees("your key was revoked");
    }
}
