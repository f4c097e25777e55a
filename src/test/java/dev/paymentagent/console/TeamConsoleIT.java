package dev.paymentagent.console;

import static dev.paymentagent.console.Network.Fault.LOST_REPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestService;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** A team in Los Angeles whose members act at the same time, and whose reader sits in Tokyo. */
@ContextConfiguration(initializers = ModelInitializer.class)
class TeamConsoleIT extends AbstractConsoleTest {

    private static final ZoneId ZONE = ZoneId.of("America/Los_Angeles");

    @Autowired
    private FakeModel model;

    @DynamicPropertySource
    static void callers(DynamicPropertyRegistry registry) {
        register(
                registry,
                TestService.caller("shop", "client"),
                TestService.caller("finance", "approver"),
                TestService.caller("controller", "approver"),
                TestService.caller("oncall", "operator"),
                TestService.caller("root", "admin"),
                TestService.caller("auditor", "viewer"),
                new String[] {"payments.limits.USD.second-approval-above=5000", "payments.time-zone=" + ZONE});
    }

    @BeforeEach
    void travel() {
        browser.moveTo("Asia/Tokyo");
    }

    @AfterEach
    void comeBack() {
        browser.moveTo("");
        model.reset();
    }

    @Test
    void theOverviewTheListAndTheExportAgreeAtAMonthsEdges() {
        addPayee(as("oncall"), "acme", "Acme", "acct_1");
        YearMonth month = YearMonth.from(service.clock.instant().atZone(ZONE)).plusMonths(1);
        payAt(month.atDay(1).atStartOfDay().minusMinutes(1), "1");
        payAt(month.atDay(1).atStartOfDay(), "20.25");
        as("shop").post("/payments", "{\"amount\": 40, \"payee\": \"acme\"}");
        Response last = payAt(month.atEndOfMonth().atTime(23, 59), "300");
        Response held = as("shop").pay("4000");
        service.pass(Duration.ofMinutes(1));
        as("finance").post("/payments/" + held.at("id") + "/approve", "{}");
        as("oncall").put("/sandbox/charges/" + last.at("provider_id") + "/dispute", "{\"status\": \"lost\"}");
        service.pass(Duration.ZERO);

        signIn("auditor", "overview?month=" + month);
        browser.sees("Times in America/Los_Angeles", "shop 3 360.25 USD 0.00 USD 0.00 USD 320.25 USD 40.00 USD");
        browser.paints(".totals td[data-label=Received] a");
        browser.click("Export the month as CSV");
        Path file = browser.folder().resolve("payments-" + month + ".csv");
        browser.eventually(() ->
                assertThat(file).content().hasLineCount(4).contains(",300.00,300.00,0.00," + month.atEndOfMonth()));
        browser.click("320.25 USD");
        browser.seesIn(".sums", "Received 320.25 USD");
        browser.sees("20.25 USD", "300.00 USD", "11:59 PM");
        browser.lacks("4,000.00 USD", "40.00 USD");

        visit("overview");
        browser.sees("shop 1 4,000.00 USD 0.00 USD 300.00 USD 3,700.00 USD");
        assertThat(browser.buttons()).allMatch(label -> label.matches("Export.*|With semicolons"));
        assertThat(charges()).isEqualTo(5);
    }

    @Test
    void aSearchThatIsRefusedShowsNoOldRowsAndACurrencyCounts() {
        as("shop").pay("111.11");
        signIn("auditor", "payments");
        browser.sees("111.11 USD");

        browser.type("amount", "111.11 EUR", Keys.ENTER);
        browser.sees("No payment matches");
        browser.type("amount", "$111.11", Keys.ENTER);
        browser.seesIn("tbody", "111.11 USD");
        browser.fill("to", "2020-01-01");
        browser.sees("moved no money on these days");
        browser.fill("to", "");
        browser.seesIn("tbody", "111.11 USD");
        browser.type("customer", "x".repeat(300), Keys.ENTER);

        browser.sees("at most 255 characters");
        browser.lacks("111.11 USD");
    }

    @Test
    void aFirstApprovalThatHasBecomeTheLastIsAskedAgain() {
        String id = as("shop").pay("6000").at("id");
        signIn("finance", "approvals");
        browser.click("Approve");
        browser.seesIn("dialog", "Give the first approval");
        assertThat(browser.text("dialog")).doesNotContain("The original words");
        as("controller").post("/payments/" + id + "/approve", "{\"reason\": \"Checked the order\"}");

        browser.click("Give the first approval");
        browser.paints("dialog .notice.warn");
        assertThat(charges()).isZero();

        browser.click("Review it again");
        browser.click("Approve and pay");
        browser.click("View the payment");
        browser.sees("Checked the order");
        assertThat(charges()).isOne();
    }

    @Test
    void afterTheFirstApproverIsSuspendedTheButtonDoesNotPromiseToPay() {
        as("controller").post("/payments/" + as("shop").pay("6000").at("id") + "/approve", "{}");
        as("oncall").post("/callers/controller/suspend", "{\"reason\": \"Left\"}");
        signIn("finance", "approvals");

        browser.click("Approve");

        browser.seesIn("dialog", "controller has approved, but may no longer approve", "Give the first approval");
    }

    @Test
    void severalAreDecidedAtOnceApartFromOneThatHasChanged() {
        String lost = as("shop").pay("1100").at("id");
        as("shop").pay("1200");
        String rejected = as("shop").pay("1300").at("id");
        signIn("finance", "approvals");
        browser.tick("Pick all");
        browser.click("Approve 3 picked");
        browser.seesIn("dialog", "Approve 3 payments of 3,600.00 USD?");
        as("controller").post("/payments/" + rejected + "/reject", "{}");
        as("shop").pay("1400");

        network.cause(LOST_REPLY, "POST /payments/" + lost + "/approve");
        browser.click("Approve all 3");

        browser.seesIn("dialog", "1 of 3 did not end as you asked", "1 of 3 got no clear reply", "1 of 3 went through");
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void aRejectionDoesNotCancelWhatSomeoneHasApprovedMeanwhile() {
        String id = as("shop")
                .post(
                        "/payments",
                        Json.write(Map.of(
                                "amount",
                                1500,
                                "pay_at",
                                service.clock.instant().plusSeconds(900))))
                .at("id");
        signIn("finance", "approvals");
        browser.click("Reject");
        as("controller").post("/payments/" + id + "/approve", "{}");

        browser.click("Reject");

        browser.seesIn("dialog", "It has changed since it was shown");
        assertThat(as("shop").get("/payments/" + id).at("status")).isEqualTo("scheduled");
    }

    @Test
    void aPaymentsOwnPageWarnsOfAChangedAccount() {
        addPayee(as("oncall"), "acme", "Acme", "acct_1");
        addPayee(as("oncall"), "acme", "Acme", "acct_2");
        String id = as("shop")
                .post("/payments", "{\"amount\": 2000, \"payee\": \"acme\"}")
                .at("id");
        signIn("finance", "payments/" + id);
        browser.click("Approve");
        browser.seesIn("dialog", "oncall changed the payee's account", "It was acct_1");
        browser.click("Back");
        browser.click("Sign out");

        signIn("oncall", "payees");
        browser.click("Edit Acme");
        browser.seesIn("dialog", "This payee has 1 payment of 2,000.00 USD waiting");
    }

    @Test
    void whatAPreviewHoldsWhileTheModelIsDownIsHeld() {
        addPayee(as("oncall"), "dana", "Dana", "acct_1");
        service.pass(Duration.ofDays(2));
        service.bean(CircuitRegistry.class).named("chatModel").forceOpen(Samples.OPERATOR);
        signIn("shop", "");
        say("Pay Dana $900");

        browser.click("Send for approval");

        browser.seesIn(".verdict", "Not charged yet");
        assertThat(charges()).isZero();
    }

    @Test
    void anAgentsFormGuessesNoLimitAndOverwritesNoAgent() {
        as("root").put("/callers/taken", "{}");
        signIn("root", "agents");
        browser.click("Add an agent");
        browser.type("name", "bills");
        Map.of(
                        "",
                        "“Per day” is empty for USD",
                        "€600",
                        "is not in USD",
                        "20.000",
                        "two ways",
                        "5 mil",
                        "is not an amount",
                        "1.0051",
                        "at most 2 decimals")
                .forEach((typed, message) -> {
                    browser.type("per_day.0", typed, Keys.ENTER);
                    browser.seesIn("dialog", message);
                });
        browser.type("per_day.0", "600");
        browser.expand("Limits in another currency");
        browser.type("per_day.1", "5", Keys.ENTER);
        browser.seesIn("dialog", "Some limits have no currency");
        browser.type("currency.1", "usd", Keys.ENTER);
        browser.seesIn("dialog", "two sets of limits in USD");
        browser.type("currency.1", "");
        browser.type("per_day.1", "");

        network.cause(LOST_REPLY, "PUT .*");
        browser.click("Save");
        browser.seesIn("dialog", "No reply came");
        network.mend();
        browser.type("name", "taken", Keys.ENTER);

        browser.seesIn("dialog", "That name is taken");
        assertThat(as("root").get("/callers/taken").json().path("limits")).isEmpty();
        assertThat(as("root").get("/callers/bills").at("limits/USD/per_day")).isEqualTo("600");
    }

    @Test
    void aPersonSeesALostRoleAndASuspension() {
        as("root").put("/callers/kim", "{\"roles\": [\"approver\", \"operator\"]}");
        visit("payments");
        browser.type("key", as("root").post("/callers/kim/keys", "").at("key"), Keys.ENTER);
        browser.sees("approver, operator", "Audit trail");

        as("root").put("/callers/kim", "{\"roles\": [\"approver\"]}");
        browser.lacks("approver, operator", "Audit trail");
        as("root").post("/callers/kim/suspend", "{\"reason\": \"Left\"}");

        browser.sees("This caller is suspended", "API key");
    }

    @Test
    void anAdminErasesAPayee() {
        addPayee(as("oncall"), "p-17", "Dana Lee", "acct_1");
        signIn("root", "audit");
        browser.sees("Dana Lee");
        browser.click("Erase a person");
        browser.choose("kind", "payee");
        browser.type("person", "p-17");
        browser.type("reason", "Request 12", Keys.ENTER);
        browser.seesIn("dialog", "Payees 1", "Backups");

        browser.lacks("Dana Lee");
    }

    private Response payAt(LocalDateTime time, String amount) {
        service.clock.advance(Duration.between(service.clock.instant(), time.atZone(ZONE)));
        return as("shop").pay(amount);
    }
}
