package dev.paymentagent.console;

import static dev.paymentagent.console.Network.ANY;
import static dev.paymentagent.console.Network.Fault.LATE_REQUEST;
import static dev.paymentagent.console.Network.Fault.LOST_REPLY;
import static dev.paymentagent.console.Network.Fault.LOST_REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The console with default settings: no callers, the sandbox and the rules reader. */
class OpenConsoleIT extends AbstractConsoleTest {

    private static final String MARKUP = "<img src=x onerror=alert(1)><b>Dana</b>";

    @Test
    void aFlaggedPaymentStandsOutAndIsResolved() {
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        String id = client.pay("70").at("id");
        service.sandbox().switchTo(SandboxMode.DOWN);
        for (int check = 0; check < 13; check++) {
            service.pass(Duration.ofHours(6));
        }
        service.sandbox().switchTo(SandboxMode.UP);

        visit("payments");
        browser.seesIn(".urgent", "Not known yet", "Flagged", "Unknown for");
        browser.click("70.00 USD");
        browser.click("Resolve");
        browser.choose("status", "succeeded");
        browser.type("reason", "In the provider's books", Keys.ENTER);

        browser.seesIn(".verdict", "Charged");
        assertThat(client.get("/payments/" + id).at("review/reason")).isEqualTo("In the provider's books");
    }

    @Test
    void aFlagOnASettledPaymentStandsOutUntilItIsCleared() {
        String id = client.pay("70").at("id");
        // Only a real provider can reverse an outcome, so the test sets the flag itself.
        service.bean(JdbcClient.class)
                .sql("update payments set flagged = 1, flag_reason = 'changed'")
                .update();

        visit("payments");
        browser.seesIn("#nav", "1 flagged");
        browser.seesIn(".urgent", "Charged", "Flagged");
        browser.click("70.00 USD");
        browser.click("Clear the flag");
        browser.type("reason", "Told the shop", Keys.ENTER);

        browser.seesIn("main", "Told the shop");
        assertThat(client.get("/payments/" + id).at("flagged")).isEqualTo("false");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void paymentsAreFoundByReferenceOrIdAndPaged() {
        client.post("/payments", "{\"amount\":\"1\",\"reference\":\"INV 7&8\"}");
        String id = client.pay("2").at("id");
        IntStream.range(0, 20).forEach(number -> client.pay("9"));
        visit("payments");

        browser.click("Older");
        browser.seesIn("tbody", "1.00 USD", "2.00 USD");
        browser.type("q", "nothing", Keys.ENTER);
        browser.sees("No payment matches");
        browser.type("q", "INV 7&8", Keys.ENTER);
        browser.seesIn("tbody", "Charged 1.00 USD");
        browser.type("q", id, Keys.ENTER);
        browser.seesIn("tbody", "Charged 2.00 USD");
    }

    @Test
    void refreshingKeepsTheFocusAndWhatIsBeingTyped() {
        client.pay("1");
        visit("payments");
        browser.sees("1.00 USD");
        browser.type("q", "half a refer");
        browser.tabTo("1.00 USD");

        client.pay("2");

        browser.sees("2.00 USD");
        assertThat(browser.focused()).isEqualTo("1.00 USD");
        assertThat(browser.find("[name=q]").getDomProperty("value")).isEqualTo("half a refer");
    }

    @Test
    void whatCannotBeRefreshedIsMarkedAsStale() {
        client.pay("1");
        visit("payments");
        browser.sees("1.00 USD", "All circuits closed");

        network.cause(LOST_REQUEST, ANY);

        browser.sees("No contact since", "What follows is from", "1.00 USD");
        assertThat(browser.text("#bar")).doesNotContain("All circuits closed");
    }

    @Test
    void theKeyboardAlonePaysAndForcesACircuitOpen() {
        visit("");
        browser.sees("Make a payment");
        browser.tabTo("Instruction");
        browser.press("Pay $9", Keys.ENTER);
        browser.sees("Ready to pay");
        browser.tabTo("Pay 9.00 USD");
        browser.press(Keys.ENTER);
        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isEqualTo(1);

        browser.tabTo("Circuits");
        browser.press(Keys.ENTER);
        browser.sees("Payment provider");
        browser.tabTo("Force open: Payment provider");
        browser.press(Keys.ENTER, Keys.ESCAPE);
        browser.eventually(() -> assertThat(browser.focused()).isEqualTo("Force open: Payment provider"));
        browser.press(Keys.ENTER);
        browser.tabTo("Force open");
        browser.press(Keys.ENTER);

        browser.sees("Held open");
        assertThat(browser.run("return document.activeElement.closest('main') !== null"))
                .isEqualTo(true);
        assertThat(client.pay("5").at("code")).isEqualTo("circuit_open");
    }

    @Test
    void markupStaysTextAndNoPageOverflowsAPhone() {
        String unbroken = "W".repeat(120);
        visit("payees");
        browser.click("Add a payee");
        browser.type("id", "dana");
        browser.type("name", MARKUP);
        browser.type("aliases", "Dana\n" + unbroken);
        browser.type("account", "acct_1", Keys.ENTER);
        browser.sees("Saved " + MARKUP);
        browser.click("Add a payee");
        browser.press("dana", Keys.TAB, "Another", Keys.TAB, Keys.TAB, "acct_2", Keys.ENTER);
        browser.seesIn("dialog", "The id dana is taken");
        assertThat(client.get("/payees/dana").at("account")).isEqualTo("acct_1");
        Response held = client.post(
                "/payments", Json.write(Map.of("amount", "2000", "payee", MARKUP, "reference", MARKUP + unbroken)));
        Response unclear = client.say("Pay $5 to " + MARKUP + unbroken);
        browser.resize(360, 740);

        for (String page : List.of(
                "payees",
                "payments",
                "payments/" + held.at("id"),
                "approvals",
                "approvals/" + held.at("id"),
                "audit",
                "runs",
                "runs/" + unclear.at("run_id"))) {
            visit(page);
            browser.sees(MARKUP);
            assertTextOnlyAndFitting(page);
        }
        visit("circuits");
        browser.sees("Failure streak", "Paying");
        assertTextOnlyAndFitting("circuits");
        visit("");
        browser.type("instruction", "Pay $5 to " + MARKUP + unbroken, Keys.ENTER);
        browser.sees("Needs an answer", "Failure streak");
        assertTextOnlyAndFitting("try it");
    }

    @Test
    void aPageOfAnotherOriginCanNeitherSubmitNorRead() {
        String page = """
                <!doctype html><iframe src="%1$s/"></iframe>
                <form method="post" enctype="text/plain" action="%1$s/payments"><input name="Pay $5"></form>
                """.formatted(client.baseUrl());
        try (LoopbackServer other = new LoopbackServer(
                request -> LoopbackServer.Response.of(200, page).header("Content-Type", "text/html"))) {
            browser.open(other.origin());

            Object outcomes = browser.run("""
                    const tried = (path, options) =>
                      fetch(arguments[0] + path, options).then((reply) => reply.type, () => "blocked");
                    const json = { "Content-Type": "application/json" };
                    return Promise.all([
                      tried("/payments"),
                      tried("/payments", { method: "POST", headers: json, body: '{"amount":"5"}' }),
                      tried("/payments", { method: "POST", mode: "no-cors", body: "Pay $5" }),
                    ]);""", client.baseUrl());
            assertThat(outcomes).isEqualTo(List.of("blocked", "blocked", "opaque"));
            browser.driver().switchTo().frame(0);
            assertThat(browser.run("return document.getElementById('page')")).isNull();
            browser.driver().switchTo().defaultContent();
            browser.run("document.forms[0].submit()");
            browser.sees("another site");

            assertThat(client.get("/runs").json().path("data")).isEmpty();
            assertThat(service.sandbox().status().calls()).isZero();
            assertThat(browser.loggedErrors()).anyMatch(complaint -> complaint.contains("CORS"));
        }
    }

    @Test
    void paymentsAreFoundAsPeopleRememberThemAndExported() {
        addPayee(client, "acme", "Acme Supplies", "acct_1");
        client.post("/payments", "{\"amount\": \"950.50\", \"payee\": \"acme\", \"reference\": \"INV-2031-7\"}");
        client.pay("2");
        String day =
                LocalDate.ofInstant(service.clock.instant(), ZoneOffset.UTC).toString();

        for (String search : List.of(
                "payee=acme+supp",
                "amount=%24950.50",
                "amount=950,5",
                "q=2031",
                "payee=Acme&from=" + day + "&to=" + day)) {
            visit("payments?" + search);
            browser.seesIn("tbody", "950.50 USD Acme Supplies");
            assertThat(browser.text("tbody")).as(search).doesNotContain("2.00 USD");
        }
        browser.click("Export as CSV");

        browser.eventually(() -> assertThat(browser.folder().resolve("payments.csv"))
                .content()
                .contains("INV-2031-7")
                .hasLineCount(2));
        visit("payments?to=2001-01-01");
        browser.sees("No payment matches");
    }

    @Test
    void goingBackFindsThePageAndThePlaceOfAList() {
        IntStream.rangeClosed(1, 61).forEach(number -> client.pay("" + number));
        visit("payments");
        browser.click("Older");
        browser.seesIn("tbody", "41.00 USD");
        assertThat(browser.isInView("41.00 USD")).isTrue();
        browser.click("Older");
        browser.click("2.00 USD");
        browser.sees("Payment of 2.00 USD");

        browser.back();

        browser.seesIn("tbody", "21.00 USD");
        browser.eventually(() -> assertThat(browser.isInView("2.00 USD")).isTrue());
    }

    @Test
    void aSlowPaymentSaysWhenItIsCheckedAndADisputeIsShown() {
        service.sandbox().switchTo(SandboxMode.PROCESSING);
        String id = client.pay("70").at("id");
        visit("payments");
        browser.seesIn("tbody", "In progress", "The provider is working on it", "Next check");
        service.sandbox().switchTo(SandboxMode.UP);
        browser.click("70.00 USD");
        browser.click("Check now");
        browser.seesIn(".verdict", "Charged");

        client.put(
                "/sandbox/charges/" + client.get("/payments/" + id).at("provider_id") + "/dispute",
                "{\"status\": \"lost\"}");
        browser.click("Check now");

        browser.sees("Charged, dispute lost", "Dispute Lost: 70.00 USD", "Left to refund 0.00 USD");
    }

    @Test
    void aPayeeThatSomeoneElseChangedOrRemovedIsNotRestored() {
        addPayee(client, "sam", "Sam", "acct_1");
        visit("payees");
        browser.click("Edit Sam");
        browser.type("name", "Sam O.");
        addPayee(client, "sam", "Sam", "acct_2");

        browser.click("Save");

        browser.seesIn("dialog", "Someone has changed or removed this payee");
        assertThat(client.get("/payees/sam").at("account")).isEqualTo("acct_2");
        browser.click("Back");
        browser.click("Edit Sam");
        browser.sees("Account at the provider");
        client.send("DELETE", "/payees/sam", new byte[0]);
        browser.click("Save");
        browser.seesIn("dialog", "Someone has changed or removed this payee");
        assertThat(client.get("/payees/sam").status()).isEqualTo(404);
    }

    @Test
    void aFailureAfterItsDialogWasClosedIsShownAndALostReplyCanBeRetried() {
        visit("payees");
        network.cause(LATE_REQUEST, "PUT .*");
        addSam();
        network.awaitLate();

        browser.press(Keys.ESCAPE);
        network.loseWhatIsLate();

        browser.seesIn("#toast", "Add a payee", "No reply came");
        browser.click("Dismiss");
        network.cause(LOST_REPLY, "PUT .*");
        addSam();
        browser.seesIn("dialog", "No reply came");
        network.mend();
        browser.click("Save");
        browser.sees("Saved Sam");
    }

    @Test
    void aRunIsFoundByItsPaymentAndSaysWhyItEnded() {
        Response held = client.post("/payments", "{\"amount\": \"2000\", \"reference\": \"INV-88\"}");
        client.pay("3");
        service.pass(Duration.ofDays(2));

        for (String search : List.of(
                "q=" + held.at("id"),
                "q=" + held.at("run_id"),
                "q=V-88",
                "outcome=cancelled",
                "breaker=policy:approval")) {
            visit("runs?" + search);
            browser.seesIn("tbody", "Pay 2000.00 USD", "Needs approval");
            assertThat(browser.text("tbody")).as(search).doesNotContain("3.00");
        }
        browser.click("Pay 2000.00 USD");
        browser.seesIn("dl", "Why The payment of 2000.00 USD was cancelled (expired)");
        visit("runs/run_" + "0".repeat(26));
        browser.sees("no such run");
        assertThat(browser.text("main")).doesNotContain("Replay");
    }

    @Test
    void theOverviewShowsSpendingWhatWaitsAndWhetherTheBooksAgree() {

        client.post("/payments/" + client.pay("70").at("id") + "/refunds", "{\"amount\": \"20\"}");
        client.pay("2000");
        visit("overview");
        browser.sees(
                "1 awaiting approval",
                "Closed Payment provider",
                "local 1 70.00 USD 20.00 USD 0.00 USD 50.00 USD 0.00 USD");

        browser.click("Compare now");
        browser.sees("The books are being compared");
        service.bean(ScheduledComparison.class).runOnce();

        browser.sees("The books agree");
    }

    @Test
    void aRestoredDatabaseIsAnnouncedAndReleased() {
        service.bean(JdbcClient.class)
                .sql("update installation set held_since = 0")
                .update();
        visit("payments");
        browser.click("Held after a restore");
        browser.click("Release them");

        browser.type("reason", "Checked the log", Keys.ENTER);

        browser.lacks("Held after a restore", "Release them");
        assertThat(client.get("/restore").at("held")).isEqualTo("false");
    }

    private void addSam() {
        browser.click("Add a payee");
        browser.type("id", "sam");
        browser.type("name", "Sam");
        browser.type("account", "acct_1", Keys.ENTER);
    }

    private void assertTextOnlyAndFitting(String page) {
        assertThat(browser.run("return document.querySelector('main img, main b')"))
                .as(page)
                .isNull();
        assertThat(browser.run("const root = document.documentElement; return root.scrollWidth - root.clientWidth"))
                .as("overflow of " + page)
                .isEqualTo(0L);
    }
}
