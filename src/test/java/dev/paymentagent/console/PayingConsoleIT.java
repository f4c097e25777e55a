package dev.paymentagent.console;

import static dev.paymentagent.console.Network.ANY;
import static dev.paymentagent.console.Network.CONFIRM;
import static dev.paymentagent.console.Network.Fault.LATE_REPLY;
import static dev.paymentagent.console.Network.Fault.LATE_REQUEST;
import static dev.paymentagent.console.Network.Fault.LOST_REPLY;
import static dev.paymentagent.console.Network.Fault.LOST_REQUEST;
import static dev.paymentagent.console.Network.LOOK_UP;
import static dev.paymentagent.console.Network.PREVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.sandbox.SandboxMode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** No fault of the network, and nothing that a person presses, pays twice or shows money that did not move. */
class PayingConsoleIT extends AbstractConsoleTest {

    @Test
    void aDoubleClickPaysOnceAndTheSameWordsAskBeforeTheyPayAgain() {
        visit("");
        browser.click("Process payment of $50");
        browser.sees("Ready to pay", "The rules reader");
        assertThat(charges()).isZero();

        browser.doubleClick("Pay 50.00 USD");

        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
        browser.click("Read it");
        browser.seesIn(".reading", "There is already one like it: 50.00 USD to the merchant", "Charged", "Pay again?");
        browser.click("Pay 50.00 USD again");
        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void leavingDuringASlowReplyAndGoingBackShowsTheSamePayment() {
        preview("12");
        network.cause(LATE_REPLY, CONFIRM);
        network.cause(LOST_REQUEST, LOOK_UP);
        browser.click("Pay 12.00 USD");
        browser.click("Payments");
        browser.sees("Every charge and refund");

        browser.back();

        browser.sees("Sending…");
        assertThat(browser.buttons()).doesNotContain("Pay 12.00 USD", "Send it again safely");
        network.release();
        browser.seesIn(".verdict", "Charged");
        assertThat(browser.buttons()).doesNotContain("Pay 12.00 USD", "Send it again safely");
        assertThat(charges()).isOne();
    }

    @Test
    void aLostReplyIsStillShownAfterAReloadAndSendingItAgainPaysNothingMore() {
        preview("62");
        network.cause(LOST_REPLY, CONFIRM + "|" + LOOK_UP);
        browser.click("Pay 62.00 USD");
        browser.seesIn(".verdict", "Not known yet");

        browser.reload();

        browser.seesIn(".confirmations", "62.00 USD", "Not known yet");
        say("process payment of $62");
        browser.seesIn(".reading", "Pay again?");
        network.mend();
        network.cause(LOST_REQUEST, LOOK_UP);
        browser.click("Send it again safely");
        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
    }

    @Test
    void aLostReplyIsLookedUpWithNoClick() {
        preview("7");
        network.cause(LOST_REPLY, CONFIRM);

        browser.click("Pay 7.00 USD");

        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
    }

    @Test
    void aRequestThatNeverArrivedIsNotSentByAReloadAndIsPaidOnceWhenSentAgain() {
        preview("9");
        network.cause(LOST_REQUEST, CONFIRM);
        browser.click("Pay 9.00 USD");
        browser.seesIn(".verdict", "Not known yet");
        network.mend();

        browser.reload();

        say("Pay $9");
        browser.seesIn(".reading", "An earlier request from this tab has no outcome yet. Pay again?");
        assertThat(charges()).isZero();
        browser.click("Send it again safely");
        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
    }

    @Test
    void aLatePreviewDoesNotReplaceTheOutcome() {
        preview("15");
        browser.click("Pay 15.00 USD");
        browser.seesIn(".verdict", "Charged");
        network.cause(LATE_REPLY, PREVIEW);
        say("Pay $16");
        network.awaitLate();
        network.mend();
        say("Pay $17");
        browser.click("Pay 17.00 USD");
        browser.seesIn(".verdict", "Charged", "17.00");

        network.release();

        browser.seesIn(".verdict", "Charged", "17.00");
        assertThat(browser.buttons()).noneMatch(label -> label.contains("USD"));
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void anOlderReplyAndAFailedOneDoNotReplaceANewerOutcome() {
        for (Runnable ending : List.<Runnable>of(network::release, network::loseWhatIsLate)) {
            String amount = "2" + charges();
            preview(amount);
            service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
            network.cause(LATE_REPLY, CONFIRM);
            browser.click("Pay " + amount + ".00 USD");
            network.awaitLate();
            service.pass(Duration.ofMinutes(1));
            browser.seesIn(".verdict", "Charged");

            ending.run();

            assertThat(browser.text(".confirmations"))
                    .contains("Charged")
                    .doesNotContain("Not known yet", "again safely");
        }
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void aSecondLargePaymentIsHeldThoughTheFirstWasApprovedMeanwhile() {
        preview("2500");
        browser.click("Send for approval");
        browser.seesIn(".verdict", "Not charged yet");
        browser.click("Payees");
        approveTheHeldPayment();
        browser.click("Try it");

        say("Pay $2500");
        browser.click("Send another for approval");

        browser.seesIn(".verdict", "Not charged yet");
        assertThat(client.get("/payments?status=awaiting_approval").json().path("data"))
                .hasSize(1);
        assertThat(charges()).isOne();
    }

    @Test
    void anApprovedPaymentStaysChargedOffline() {
        preview("2500");
        browser.click("Send for approval");
        browser.seesIn(".verdict", "Not charged yet");
        approveTheHeldPayment();
        browser.seesIn(".verdict", "Charged");

        network.cause(LOST_REQUEST, ANY);

        browser.sees("No contact since");
        assertThat(browser.text(".verdict")).startsWith("Charged");
    }

    @Test
    void aPreviewPaysThePayeeThatItShowed() {
        addPayee(client, "sam-a", "Samuel Adler", "acct_a", "Sam");
        addPayee(client, "sam-b", "Samira Bose", "acct_b");
        visit("");
        say("Pay Sam $7");
        browser.seesIn(".reading", "To Samuel Adler");
        addPayee(client, "sam-a", "Samuel Adler", "acct_a");
        addPayee(client, "sam-b", "Samira Bose", "acct_b", "Sam");

        browser.click("Pay 7.00 USD");

        browser.seesIn(".verdict", "Charged", "Samuel Adler");
        assertThat(client.get("/payments").at("data/0/destination")).isEqualTo("acct_a");
        assertThat(charges()).isOne();
    }

    @Test
    void aPreviewWhosePayeeHasAnotherAccountNowPaysNothing() {
        addPayee(client, "sam", "Sam", "acct_a");
        visit("");
        say("Pay Sam $7");
        browser.sees("Ready to pay");
        addPayee(client, "sam", "Sam", "acct_b");

        browser.click("Pay 7.00 USD");

        browser.seesIn(".verdict", "Not charged");
        assertThat(charges()).isZero();
    }

    @Test
    void editingTheWordsTakesThePayButtonAway() {
        preview("5");

        browser.press("00");

        assertThat(browser.buttons()).noneMatch(label -> label.endsWith("USD"));
    }

    @Test
    void anUnknownOutcomeIsFollowedAcrossAReloadUntilItIsSettled() {
        visit("");
        browser.click("Losing replies");
        browser.sees("the reply is lost");
        say("Pay $8");
        browser.click("Pay 8.00 USD");
        browser.seesIn(".verdict", "Not known yet", "Do not pay again");
        browser.reload();
        browser.seesIn(".confirmations", "Not known yet", "Next check");

        service.pass(Duration.ofMinutes(1));

        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
    }

    @Test
    void aPreviewThatMetAnOutageIsPaidOnceAfterwards() {
        preview("8");
        service.sandbox().switchTo(SandboxMode.DOWN);
        browser.click("Pay 8.00 USD");
        browser.seesIn(".verdict", "Not charged");
        service.sandbox().switchTo(SandboxMode.UP);

        browser.doubleClick("Send it again safely");

        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
    }

    @Test
    void aDeclineThatComesAfterLeavingThePageIsStillShown() {
        preview("8");
        service.sandbox().switchTo(SandboxMode.DECLINE);
        network.cause(LATE_REQUEST, CONFIRM);
        browser.click("Pay 8.00 USD");
        browser.click("Payees");
        browser.sees("No payees yet");

        network.release();

        browser.seesIn("#toast", "8.00 USD", "declined");
        assertThat(charges()).isZero();
    }

    @Test
    void aRefundWhoseReplyWasLostIsMadeOnce() {
        visit("payments/" + client.pay("30").at("id"));
        browser.click("Refund");
        browser.seesIn("dialog", "30.00 USD of it can still be refunded");
        browser.type("amount", "ten", Keys.ENTER);
        browser.seesIn("dialog", "“ten” is not an amount");
        browser.type("amount", "$10", Keys.ENTER);
        browser.seesIn("dialog", "Ready to refund", "Refund of 30.00 USD to the merchant");
        network.cause(LOST_REPLY, CONFIRM + "|GET /runs/.*");
        browser.click("Refund 10.00 USD");
        browser.seesIn("dialog .verdict", "Not known yet");

        browser.reload();

        browser.sees("Partly refunded", "Left to refund 20.00 USD");
        network.mend();
        network.cause(LOST_REQUEST, "GET /runs/.*");
        browser.click("Send it again safely");
        browser.lacks("Not known yet", "Sending…");
        browser.click("Refund");
        browser.type("amount", "10", Keys.ENTER);
        browser.seesIn("dialog", "Refund again?");
        assertThat(refunds()).isOne();
    }

    @Test
    void aSecondLargeRefundIsHeldThoughTheFirstWasApprovedMeanwhile() {
        String charge = client.pay("6000").at("id");
        approveTheHeldPayment();
        visit("payments/" + charge);
        browser.click("Refund");
        browser.type("amount", "2500", Keys.ENTER);
        browser.click("Send for approval");
        browser.seesIn("dialog .verdict", "Not refunded yet");
        browser.click("Done");
        approveTheHeldPayment();

        browser.click("Refund");
        browser.type("amount", "2500", Keys.ENTER);
        browser.click("Send another for approval");

        browser.seesIn("dialog .verdict", "Not refunded yet");
        assertThat(refunds()).isOne();
    }

    @Test
    void aPendingRefundIsNotShownAsDone() {
        String charge = client.pay("70").at("id");
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        client.post("/payments/" + charge + "/refunds", "{}");

        visit("payments/" + charge);

        browser.sees("Charged, refund pending", "Refund pending 70.00 USD");
        assertThat(browser.text("main")).doesNotContain("Refunded 70.00 USD", "Fully refunded");
        service.pass(Duration.ofMinutes(1));
        browser.sees("Fully refunded", "Refunded 70.00 USD", "Left to refund 0.00 USD");
        browser.click("Payments");
        browser.seesIn("tbody", "Fully refunded");
    }

    private void preview(String dollars) {
        visit("");
        say("Pay $" + dollars);
        browser.seesIn(".reading", "USD");
    }

    private void approveTheHeldPayment() {
        String id = client.get("/payments?status=awaiting_approval").at("data/0/id");
        assertThat(client.post("/payments/" + id + "/approve", "{}").at("status"))
                .isEqualTo("succeeded");
    }
}
