package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.http.LoopbackServer;
import dev.paymentagent.testing.Response;
import java.time.Duration;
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
    void oneClickPlaysTheOutageFromThreeFailuresToRecovery() {
        visit("");
        browser.click("Break the service");

        browser.seesIn(".timeline", "Payment 3 fails", "503 circuit_open", "with 0 calls", "The provider is back");
        browser.seesIn(".gauge", "3 of 3", "in 60 s");
        browser.seesIn("#bar", "Circuit open");
        service.pass(Duration.ofSeconds(59));
        browser.seesIn(".gauge", "in 1 s");
        assertThat(service.sandbox().status().calls()).isEqualTo(3);
        assertThat(charges()).isZero();

        service.pass(Duration.ofSeconds(1));

        browser.seesIn(".timeline", "One trial payment succeeds", "The circuit closes");
        browser.seesIn(".gauge [aria-current]", "Closed");
        assertThat(charges()).isEqualTo(1);
        browser.click("Circuits");
        browser.sees("Call failed × 3", "Circuit opened", "Call refused", "Circuit half-open", "Circuit closed");
    }

    @Test
    void aDoubleClickPaysOnceAndTheSameWordsLaterPayAgain() {
        visit("");
        browser.click("Process payment of $50");
        browser.sees("Ready to pay", "The rules reader");
        assertThat(charges()).isZero();

        browser.doubleClick("Pay 50.00 USD");

        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isEqualTo(1);

        browser.click("Read it");
        browser.click("Pay 50.00 USD");
        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void editingTheWordsTakesThePayButtonAway() {
        visit("");
        browser.type("instruction", "Pay $5", Keys.ENTER);
        browser.sees("Pay 5.00 USD");

        browser.press("00");

        assertThat(browser.buttons()).noneMatch(label -> label.endsWith("USD"));
    }

    @Test
    void aPaymentWhoseReplyWasLostIsRetriedUnderItsKeyEvenAfterAReload() {
        visit("");
        browser.type("instruction", "Pay $12", Keys.ENTER);
        browser.sees("Ready to pay");
        loseTheNextReply();
        browser.click("Pay 12.00 USD");
        browser.seesIn(".verdict", "Not known yet");

        visit("");
        browser.click("Send it again safely");

        browser.sees("Charged", "Nothing was sent a second time");
        assertThat(charges()).isEqualTo(1);
    }

    @Test
    void aRefundIsCheckedAndIsRetriedUnderItsKey() {
        visit("payments/" + client.pay("30").at("id"));
        browser.click("Refund");
        browser.type("amount", "ten", Keys.ENTER);
        browser.seesIn("dialog .verdict", "Not refunded", "amount");
        loseTheNextReply();
        browser.type("amount", "10", Keys.ENTER);
        browser.seesIn("dialog .verdict", "Not known yet");

        browser.click("Back");
        browser.click("Refund");
        browser.click("Send the refund");

        browser.seesIn("dialog", "Refunded", "Nothing was sent a second time");
        browser.seesIn("main", "Refunded 10.00 USD");
        assertThat(service.sandbox().status().refunds()).isEqualTo(1);
    }

    @Test
    void anUnknownOutcomeIsFollowedUntilItIsSettled() {
        visit("");
        browser.click("Losing replies");
        browser.sees("the reply is lost");
        browser.type("instruction", "Pay $8", Keys.ENTER);
        browser.click("Pay 8.00 USD");
        browser.seesIn(".verdict", "Not known yet", "Do not pay again");

        service.pass(Duration.ofMinutes(1));

        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isEqualTo(1);
    }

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
        service.bean(JdbcClient.class).sql("update payments set flagged = 1").update();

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

        browser.run("window.fetch = () => Promise.reject(new TypeError('offline'))");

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
        browser.sees("Guards the payment provider");
        browser.tabTo("Force open paymentService");
        browser.press(Keys.ENTER, Keys.ESCAPE);
        browser.eventually(() -> assertThat(browser.focused()).isEqualTo("Force open paymentService"));
        browser.press(Keys.ENTER);
        browser.tabTo("Force open");
        browser.press(Keys.ENTER);

        browser.sees("Held open");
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
        browser.sees("Saved dana");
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
                "runs",
                "runs/" + unclear.at("run_id"))) {
            visit(page);
            browser.sees(MARKUP);
            assertTextOnlyAndFitting(page);
        }
        visit("circuits");
        browser.sees("Failure streak", "process_payment");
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

    private void assertTextOnlyAndFitting(String page) {
        assertThat(browser.run("return document.querySelector('main img, main b')"))
                .as(page)
                .isNull();
        assertThat(browser.run("const root = document.documentElement; return root.scrollWidth - root.clientWidth"))
                .as("overflow of " + page)
                .isEqualTo(0L);
    }

    /** The service carries out the request, but the page never gets the reply. */
    private void loseTheNextReply() {
        browser.run("""
                const real = window.fetch;
                window.fetch = async (path, options) => {
                  const reply = await real(path, options);
                  if (options.method !== "POST") return reply;
                  window.fetch = real;
                  throw new TypeError("connection lost");
                };""");
    }
}
