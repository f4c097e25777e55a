package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.story.StripeInitializer;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.PostgresInitializer;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;

/** Disputes and rollbacks, on PostgreSQL and against the loopback Stripe. */
@ContextConfiguration(initializers = {StripeInitializer.class, PostgresInitializer.class})
class StripeConsoleIT extends AbstractConsoleTest {

    @Autowired
    private FakeStripe stripe;

    private int earlierRefunds;

    @BeforeEach
    void countRefunds() {
        earlierRefunds = stripe.refunds().size();
    }

    @Test
    void aDisputeIsToldInWordsThatAreTrueAtEachStage() {
        Response charge = shop().pay("100");
        stripe.dispute(charge.at("provider_id"), "warning_needs_response");
        signIn("boss", "payments/" + charge.at("id"));
        browser.seesIn("#bar", "Stripe: test mode");
        browser.click("Check now");
        browser.sees("Charged, inquiry open", "Answer it at the provider");

        browser.click("Clear the flag");
        stripe.dispute(charge.at("provider_id"), "needs_response", 4000);
        as("boss").post("/payments/" + charge.at("id") + "/check", "");
        browser.type("reason", "Only an inquiry", Keys.ENTER);
        browser.seesIn("dialog", "It has changed since it was shown");
        browser.click("Done");
        browser.sees("Answer the dispute at the provider", "Left to refund 0.00 USD");
        visit("payments?status=disputed&q=" + charge.at("provider_id"));
        browser.click("100.00 USD");

        stripe.dispute(charge.at("provider_id"), "won", 4000);
        browser.sees("Refunds and dispute");
        browser.click("Check now");
        browser.sees("Its dispute has ended", "Left to refund 100.00 USD");
        browser.lacks("Answer the dispute");
    }

    @Test
    void aRollbackThatWouldNowRefundMoreIsAskedAgain() {
        String id = workflowWithADeclinedStep();
        signIn("shop", "workflows/" + id);
        browser.click("Roll back");
        shop().post("/workflows/" + id + "/retry", "");
        service.bean(WorkflowRunner.class).runOnce();

        browser.click("Refund 11.00 USD");
        browser.seesIn("dialog", "It has changed since it was shown");
        assertThat(refunded()).isEmpty();

        browser.click("Roll back");
        browser.click("Refund 411.00 USD");
        browser.sees("Every charge is refunded");
        assertThat(refunded()).containsExactlyInAnyOrder(1100L, 40_000L);
    }

    @Test
    void aRollbackThatARuleRefusesSaysWhyAndLeavesRetry() {
        signIn("shop", "workflows/" + workflowWithADeclinedStep());
        as("boss").put("/tools/refund_payment", "{\"enabled\": false}");
        browser.click("Roll back");
        browser.click("Refund 11.00 USD");
        browser.seesIn("dialog", "Not everything was refunded. deposit:", "switched");
        browser.click("Back");
        browser.seesIn("main", "Its refund was refused");

        browser.click("Retry");
        browser.click("Retry the workflow");
        browser.sees("running again");
        assertThat(refunded()).isEmpty();
    }

    private String workflowWithADeclinedStep() {
        String id = shop().post("/workflows", """
                {"steps": [{"id": "deposit", "amount": 11}, {"id": "rest", "amount": 400, "after": ["deposit"]}]}""").at("id");
        service.runOneStep();
        stripe.next(Endpoint.CREATE, Fault.invalidRequest());
        service.bean(WorkflowRunner.class).runOnce();
        return id;
    }

    private Client shop() {
        return as("shop").key(UUID.randomUUID().toString());
    }

    private List<Long> refunded() {
        return stripe.refunds().stream()
                .skip(earlierRefunds)
                .map(FakeObject::amount)
                .toList();
    }
}
