package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Workflows and their rollbacks. */
class WorkflowConsoleIT extends AbstractConsoleTest {

    @Test
    void aWorkflowShowsWhichFailureSkippedWhichAndIsRolledBack() {
        String id = start("""
          {"id": "tip", "amount": "1", "after": ["shipping"]},
          {"id": "deposit", "amount": "10"},
          {"id": "balance", "amount": "20000", "after": ["deposit"]},
          {"id": "shipping", "amount": "3", "after": ["balance"]}""");
        visit("workflows");
        browser.sees("1 succeeded", "1 failed", "2 skipped");
        browser.click(id);
        browser.seesIn("[data-key=balance]", "Failed", "these were skipped: tip, shipping");
        assertThat(browser.text(".timeline")).containsSubsequence("deposit:", "balance:", "shipping:", "tip:");

        browser.click("Roll back");
        browser.click("Refund 10.00 USD");

        browser.sees("Every charge is refunded", "Status Rolled back");
        assertThat(browser.buttons()).isEmpty();
        assertThat(charges()).isOne();
        assertThat(refunds()).isOne();
    }

    @Test
    void aRollbackThatIsPendingOrDeclinedSaysSo() {
        visit("workflows/" + start("{\"id\": \"deposit\", \"amount\": \"70\"}"));
        service.sandbox().switchTo(SandboxMode.DECLINE);
        browser.click("Roll back");
        browser.click("Refund 70.00 USD");
        browser.seesIn("dialog", "Not everything was refunded");
        browser.click("Back");
        browser.seesIn("main", "Rollback failed", "It has not been rolled back", "declined");
        visit("workflows/" + start("{\"id\": \"deposit\", \"amount\": \"71\"}"));
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);

        browser.click("Roll back");
        browser.click("Refund 71.00 USD");

        browser.sees("some refunds have not finished", "Rolling back");
        service.pass(Duration.ofMinutes(1));
        browser.sees("Status Rolled back");
        assertThat(refunds()).isOne();
    }

    @Test
    void aWaitForAPersonAndACancelledStepAreNamedAndNothingIsOfferedToRollBack() {
        String id = start("{\"id\": \"large\", \"amount\": \"2000\"}");
        visit("workflows/" + id);
        browser.sees("Waits for a person");

        browser.click("Cancel");
        browser.click("Cancel the workflow");
        browser.sees("The workflow is cancelled");
        browser.click("Done");
        runWorkflows();

        browser.seesIn("[data-key=large] .top", "Cancelled");
        assertThat(browser.buttons()).doesNotContain("Roll back");
        assertThat(charges()).isZero();
    }

    @Test
    void aPauseGivesItsReason() {
        String id = client.post("/workflows", "{\"steps\": [{\"id\": \"rent\", \"amount\": \"5\"}]}")
                .at("id");
        service.sandbox().switchTo(SandboxMode.DOWN);
        runWorkflows();

        visit("workflows/" + id);

        browser.sees("Waits out an outage", "kept rent from paying", "It is tried again at");
    }

    private String start(String steps) {
        service.sandbox().switchTo(SandboxMode.UP);
        String id = client.post("/workflows", "{\"steps\": [" + steps + "]}").at("id");
        runWorkflows();
        return id;
    }

    private void runWorkflows() {
        for (int step = 0; step < 4; step++) {
            service.bean(WorkflowRunner.class).runOnce();
        }
    }

    @Test
    void cancellingNamesTheStepThatCannotBeStopped() {
        service.sandbox().switchTo(SandboxMode.PROCESSING);
        String id = client.post("/workflows", "{\"steps\": [{\"id\": \"rent\", \"amount\": \"5\"}]}")
                .at("id");
        visit("workflows/" + id);
        browser.click("Cancel");
        runWorkflows();

        browser.click("Cancel the workflow");

        browser.seesIn("dialog", "The step rent has been sent and cannot be stopped");
    }
}
