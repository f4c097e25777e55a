package dev.paymentagent.console;

import static dev.paymentagent.console.Network.CONFIRM;
import static dev.paymentagent.console.Network.Fault.LATE_REPLY;
import static dev.paymentagent.console.Network.Fault.LOST_REPLY;
import static dev.paymentagent.console.Network.PREVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** Questions, invoices and the outage story. */
class TryItConsoleIT extends AbstractConsoleTest {

    private static final String INVOICE = """
        Northwind Paper Ltd
        Invoice number: NP-1044
        Paper, 10 boxes   USD 80.00
        Total due   USD 96.00
        """;

    @Test
    void aChoiceIsPreviewedBeforeItIsPaid() {
        visit("");
        browser.click("Pay $20 or $30");
        browser.sees("Needs an answer", "From “$30”");

        browser.click("30.00 USD to the merchant");

        browser.sees("Ready to pay");
        assertThat(charges()).isZero();
        browser.reload();
        browser.click("Pay 30.00 USD");
        browser.seesIn(".verdict", "Charged", "30.00 USD");
        assertThat(charges()).isOne();
    }

    @Test
    void aQuestionTakesATypedAnswer() {
        addPayee(client, "acme", "Acme Ltd", "acct_1", "Acme");
        visit("");
        say("Pay Acme");

        browser.type("answer", "$42", Keys.ENTER);

        browser.seesIn(".reading", "42.00 USD", "To Acme Ltd");
        browser.click("Pay 42.00 USD");
        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
    }

    @Test
    void aDayInWordsIsScheduledAndCanBeWithdrawn() {
        visit("");
        browser.click("Pay $40 on Friday");
        browser.seesIn(".choices", "40.00 USD to the merchant, on");
        browser.find(".choices button").click();
        browser.click("Schedule 40.00 USD");
        browser.seesIn(".verdict", "Not charged yet");
        browser.click("View the payment");

        browser.click("Withdraw");
        browser.seesIn("dialog", "Withdraw 40.00 USD?", "To The merchant");
        browser.click("Withdraw");

        browser.seesIn("main", "Cancelled");
        service.pass(Duration.ofDays(8));
        assertThat(charges()).isZero();
    }

    @Test
    void aNewUserPaysTheSampleInvoice() {
        visit("");
        browser.click("Pay a sample invoice");
        browser.click("240.00 USD to Example Hosting Ltd");
        browser.click("Pay 240.00 USD");

        browser.seesIn(".verdict", "Charged");
        assertThat(charges()).isOne();
    }

    @Test
    void aNewUserRefundsTheSampleTicket() {
        visit("");

        browser.click("Refund a sample ticket");
        browser.seesIn(".choices", "order 7301, Desk lamp", "Jane Example");
        browser.find(".choices button").click();
        browser.seesIn(".reading", "Ready to refund", "Jane Example (cus_jane)");
        assertThat(service.sandbox().status().refunds()).isZero();
        browser.click("Refund 49.00 USD");

        browser.click("View the refund");
        browser.seesIn("main", "Jane Example (cus_jane)", "7301");
        assertThat(service.sandbox().status().refunds()).isOne();
    }

    @Test
    void anApproverSeesTheCustomerAndThatCustomersOwnBudget() {
        client.put(
                "/budgets/each",
                Json.write(Map.of(
                        "each",
                        "customer",
                        "kind",
                        "refund",
                        "currency",
                        "USD",
                        "window",
                        "P30D",
                        "max_amount",
                        "100",
                        "when_exceeded",
                        "hold")));
        client.post("/refunds", Json.write(Map.of("charge", "sbx_shop_2", "full", true)));
        client.post("/refunds", Json.write(Map.of("charge", "sbx_shop_4", "full", true)));

        visit("approvals");

        browser.sees("Sam Example (cus_sam)", "7302");
        browser.click("Approve");
        browser.seesIn("dialog", "100.00 USD of 100.00 USD left");
    }

    @Test
    void anInvoicesDoubtIsShownAndPayeesWhoShareANameAreToldApart() throws IOException {
        addPayee(client, "north-1", "Northwind Paper Ltd", "acct_1");
        addPayee(client, "north-2", "Northwind Paper Ltd", "acct_2");
        visit("");
        browser.sees("Choose an invoice");

        browser.find("[name=invoice]")
                .sendKeys(Files.writeString(browser.folder().resolve("void.txt"), INVOICE + "\nVOID")
                        .toString());

        browser.sees("It may be void");
        browser.click("96.00 USD to Northwind Paper Ltd (north-2, acct_2)");
        browser.sees("Needs approval");
        assertThat(charges()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"paste", "drop", "choose"})
    void anInvoiceIsShownBesideItsWords(String way) throws IOException {
        addPayee(client, "northwind", "Northwind Paper Ltd", "acct_1");
        visit("");
        browser.sees("Choose an invoice");

        if (way.equals("choose")) {
            browser.find("[name=invoice]")
                    .sendKeys(Files.writeString(browser.folder().resolve("invoice.txt"), INVOICE)
                            .toString());
        } else {
            browser.transfer(way, "h1", INVOICE);
        }

        browser.seesIn(
                ".conversation table",
                "Amount due 96.00 USD Total due USD 96.00",
                "Seller Northwind Paper Ltd Northwind Paper Ltd",
                "Number NP-1044 Invoice number: NP-1044");
        browser.click("96.00 USD to Northwind Paper Ltd");
        browser.click("Pay 96.00 USD");
        browser.seesIn(".verdict", "Charged");
        assertThat(client.get("/payments").at("data/0/invoice_number")).isEqualTo("NP-1044");
        assertThat(charges()).isOne();
    }

    @Test
    void aReferenceIsNamedWhileItIsOutOfSightAndBelongsToOnePayment() {
        visit("");
        browser.expand("More options");
        browser.type("reference", "order-1");
        browser.expand("More options");
        browser.sees("More options: reference");
        say("Pay $5");
        browser.click("Pay 5.00 USD");
        browser.seesIn(".verdict", "Charged");

        say("Pay $6");
        browser.click("Pay 6.00 USD");

        browser.seesIn(".verdict", "Charged", "6.00");
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void anExampleClickedWhileAnotherLoadsIsRead() {
        visit("");
        network.cause(LATE_REPLY, PREVIEW);
        browser.click("Pay $2,500");
        network.awaitLate();
        network.mend();

        browser.click("Process payment of $50");
        browser.sees("Ready to pay");
        network.release();

        assertThat(browser.text(".reading")).contains("50.00 USD").doesNotContain("2,500");
    }

    @Test
    void onAPhoneThePayButtonComesIntoView() {
        browser.resize(360, 640);
        visit("");

        say("Pay $5");

        browser.eventually(() -> assertThat(browser.isInView("Pay 5.00 USD")).isTrue());
    }

    @Test
    void oneClickPlaysTheOutageFromThreeFailuresToRecovery() {
        visit("");
        browser.sees("One trial then pays 5 USD");
        browser.click("Break the service");

        browser.seesIn(".timeline", "Payment 3 fails", "with 0 calls", "The provider is back");
        browser.seesIn(".gauge", "3 of 3", "in 60 s");
        browser.seesIn("#bar", "Circuit open");
        service.pass(Duration.ofSeconds(59));
        browser.seesIn(".gauge", "in 1 s");
        assertThat(service.sandbox().status().calls()).isEqualTo(3);
        assertThat(charges()).isZero();

        service.pass(Duration.ofSeconds(1));

        browser.seesIn(".timeline", "One trial payment succeeds", "The circuit closes");
        browser.seesIn(".gauge [aria-current]", "Closed");
        assertThat(charges()).isOne();
        browser.click("Circuits");
        browser.sees("Call failed × 3", "Circuit opened", "Call refused", "Circuit half-open", "Circuit closed");
    }

    @Test
    void aStoryOutlivesAReloadAndTheLostReplyOfItsTrial() {
        visit("");
        browser.click("Break the service");
        browser.seesIn(".timeline", "The provider is back");
        browser.reload();
        browser.seesIn(".timeline", "Payment 3 fails", "The provider is back");
        browser.click("Go on with the story");
        network.cause(LOST_REPLY, CONFIRM);
        service.pass(Duration.ofMinutes(1));
        browser.seesIn(".timeline", "One trial payment succeeds", "The circuit closes");
        network.mend();
        browser.sees("One click takes the provider down");

        browser.click("Break the service");

        browser.lacks("The circuit closes");
        browser.seesIn(".timeline", "Payment 3 fails", "The provider is back");
        service.pass(Duration.ofMinutes(1));
        browser.seesIn(".timeline", "One trial payment succeeds");
        assertThat(charges()).isEqualTo(2);
    }

    @Test
    void leavingDuringTheStoryMendsTheSandbox() {
        visit("");
        browser.click("Break the service");
        browser.sees("The provider goes down");

        browser.reload();

        browser.eventually(() -> assertThat(service.sandbox().status().mode()).isEqualTo(SandboxMode.UP));
    }

    @Test
    void aCircuitHeldOpenPromisesNoTimeAndAFailedTrialIsCountedInARow() {
        service.sandbox().switchTo(SandboxMode.DOWN);
        IntStream.range(0, 3).forEach(number -> client.pay("1"));
        service.pass(Duration.ofMinutes(1));
        client.pay("1");
        visit("");
        browser.seesIn(".gauge", "4 in a row");
        service.pass(Duration.ofMinutes(1));
        say("Pay $5");
        browser.sees("Ready to pay");
        service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);
        browser.seesIn("#bar", "Circuit open");

        browser.click("Pay 5.00 USD");

        browser.sees("An operator is holding the circuit open");
        assertThat(browser.text("main")).doesNotContain("Try again in", "60 s", "Next trial", "trial is due");
    }
}
