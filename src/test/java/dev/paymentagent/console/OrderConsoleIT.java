package dev.paymentagent.console;

import static dev.paymentagent.console.Network.CONFIRM;
import static dev.paymentagent.console.Network.Fault.LATE_REQUEST;
import static dev.paymentagent.console.Network.Fault.LOST_REQUEST;
import static dev.paymentagent.console.Network.PREVIEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.BankFiles;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The parts of an order end with it, and no button pays what has been paid since it was shown. */
class OrderConsoleIT extends AbstractConsoleTest {

    private static final String INVOICE = """
            Northwind Paper Ltd
            Invoice number: NP-1044
            Total due   USD 96.00
            """;

    @Test
    void anInvoiceDoesNotGoToThePayeeOfTheLastInstruction() {
        addPayee(client, "dana", "Dana", "acct_dana");
        addPayee(client, "north", "Northwind Paper Ltd", "acct_north");
        visit("");
        say("Pay Dana $33");
        browser.click("Pay 33.00 USD");
        browser.seesIn(".verdict", "Charged");

        browser.transfer("drop", "h1", INVOICE);
        browser.click("96.00 USD to Northwind Paper Ltd");
        assertThat(browser.value("instruction")).isEmpty();
        browser.click("Pay 96.00 USD");

        browser.seesIn(".verdict", "Charged", "Northwind");
        assertThat(paid()).containsExactly("33.00 USD acct_dana", "96.00 USD acct_north");
    }

    @Test
    void aRefusedInvoiceDoesNotStayWithTheNextInstruction() {
        visit("");
        browser.sees("Choose an invoice");
        browser.transfer("drop", "h1", "%PDF-1.4 broken");
        browser.paints(".conversation .notice.bad");

        say("Pay $5");
        browser.click("Pay 5.00 USD");

        browser.seesIn(".verdict", "Charged");
        assertThat(client.get("/payments").at("data/0/document_sha256")).isNull();
    }

    @Test
    void aNewSellersInvoiceIsPaidWithoutLeavingThePage() {
        visit("");
        browser.sees("Choose an invoice");
        browser.transfer("drop", "h1", INVOICE);
        browser.paints(".conversation pre");
        browser.click("Payees");
        browser.sees("No payees yet");
        browser.click("Try it");
        browser.sees("Invoice: invoice.txt");

        browser.click("Add this payee");
        assertThat(browser.value("name")).isEqualTo("Northwind Paper Ltd");
        browser.type("account", "acct_north", Keys.ENTER);
        browser.sees("96.00 USD to Northwind Paper Ltd");
        browser.type("invoice_number", "NP-1045", Keys.ENTER);
        browser.sees("NP-1045 Your correction");
        browser.click("96.00 USD to Northwind Paper Ltd");
        browser.click("Pay 96.00 USD");

        browser.seesIn(".verdict", "Charged");
        assertThat(client.get("/payments").at("data/0/invoice_number")).isEqualTo("NP-1045");
        assertThat(paid()).containsExactly("96.00 USD acct_north");
    }

    @Test
    void anInvoiceGoesToTheBankInAFewClicks() {
        visit("");
        browser.click("Pay an invoice by bank");
        browser.click("Pay 240.00 EUR");
        browser.click("Take it to the bank");
        browser.click("Pay 240.00 EUR");
        browser.click("Done");

        browser.seesIn(".verdict strong", "Paid");
        assertThat(BankFiles.values(
                        client.get("/bank/files/" + client.get("/bank/files").at("data/0/id") + ".xml")
                                .body(),
                        "InstdAmt"))
                .containsExactly("240.00");
        assertThat(charges()).isZero();
    }

    @Test
    void aPreviewMadeDuringASlowPaymentStillAsksAfterwards() {
        visit("");
        say("Pay $12");
        network.cause(LATE_REQUEST, CONFIRM);
        browser.click("Pay 12.00 USD");
        browser.click("Read it");
        browser.seesIn(".reading", "Pay again?");
        network.release();
        browser.click("Payments");
        browser.click("Try it");

        browser.seesIn(".reading", "There is already one like it", "Pay again?");
        assertThat(browser.buttons()).doesNotContain("Pay 12.00 USD");
        assertThat(charges()).isOne();
    }

    @Test
    void anOldCardSaysThatANewerPreviewHasPaid() {
        visit("");
        say("Pay $9");
        network.cause(LOST_REQUEST, CONFIRM);
        browser.click("Pay 9.00 USD");
        browser.seesIn(".verdict", "Not known yet");
        network.mend();
        browser.click("Read it");
        browser.click("Pay 9.00 USD again");
        browser.seesIn(".verdict", "Charged");

        browser.click("Send it again safely");

        browser.sees("Not charged again", "has been made since it was shown");
        assertThat(charges()).isOne();
    }

    @Test
    void whileAPaymentIsUnknownThereIsNoButtonToPayItAgain() {
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        visit("");
        say("Pay $8");
        browser.click("Pay 8.00 USD");
        browser.seesIn(".verdict", "Not known yet");

        browser.click("Read it");

        browser.seesIn(".reading", "It may already be paid");
        assertThat(browser.buttons()).noneMatch(label -> label.contains("8.00"));
    }

    @Test
    void nothingTypedOrDroppedIsLostWithoutAWord() {
        addPayee(client, "acme", "Acme", "acct_1");
        visit("");
        browser.sees("Choose an invoice");
        browser.transfer("drop", "h1", INVOICE, INVOICE);
        browser.seesIn("#toast", "one invoice at a time");
        browser.click("Dismiss");
        browser.expand("More options");
        browser.transfer("paste", "[name=memo]", INVOICE);
        browser.lacks("Invoice: pasted text");

        browser.find("[name=pay_at]").sendKeys("01");
        browser.expand("More options");
        say("Pay Acme");
        browser.eventually(() -> assertThat(browser.focused()).startsWith("Pay at a later time"));

        browser.reload();
        say("Pay Acme");
        browser.sees("Needs an answer");
        network.cause(LOST_REQUEST, PREVIEW);
        browser.type("answer", "$42", Keys.ENTER);
        browser.sees("No reply came");
        assertThat(browser.value("answer")).isEqualTo("$42");
    }

    @Test
    void aScheduledPaymentIsWithdrawnFromItsCard() {
        visit("");
        browser.click("Pay $40 on Friday");
        browser.eventually(() -> browser.find(".choices button").click());
        browser.click("Schedule 40.00 USD");
        browser.click("Withdraw");
        browser.seesIn("dialog", "Withdraw 40.00 USD?");
        browser.click("Withdraw");

        browser.seesIn(".verdict", "cancelled");
        service.pass(Duration.ofDays(8));
        assertThat(charges()).isZero();
    }

    @Test
    void aDeclinedRefundIsNotAnnouncedAgainBesideOneThatSucceeded() {
        visit("payments/" + client.pay("30").at("id"));
        service.sandbox().switchTo(SandboxMode.DECLINE);
        browser.click("Refund");
        browser.type("amount", "€10", Keys.ENTER);
        browser.seesIn("dialog", "“€10” is not in USD");
        browser.type("amount", "10", Keys.ENTER);
        browser.click("Refund 10.00 USD");
        browser.seesIn("dialog", "declined");
        service.sandbox().switchTo(SandboxMode.UP);
        browser.reload();

        browser.click("Refund");
        browser.type("amount", "10", Keys.ENTER);
        browser.click("Refund 10.00 USD");

        browser.seesIn("dialog .verdict", "Refunded");
        assertThat(browser.text("#toast")).isEmpty();
        assertThat(refunds()).isOne();
    }

    @Test
    void newWordsLeaveOutTheLastOrdersCustomerAndInvoiceUnlessTheyAreKept() {
        addPayee(client, "north", "Northwind Paper Ltd", "acct_north");
        visit("");
        browser.click("Refund a sample ticket");
        browser.sees("Needs an answer");
        say("Pay $41");
        browser.sees("Left out from the last one: customer “jane@example.com”");
        browser.click("Pay 41.00 USD");
        browser.seesIn(".verdict", "Charged");
        assertThat(client.get("/payments").at("data/0/customer")).isEqualTo("cus_sandbox");

        browser.transfer("drop", "h1", INVOICE);
        browser.sees("96.00 USD to Northwind Paper Ltd");
        say("Pay Northwind Paper Ltd $96");
        browser.sees("Left out from the last one: invoice “invoice.txt”", "Ready to pay");
        browser.lacks("Pays the invoice");
        browser.click("Keep them");
        browser.click("Read it");
        browser.sees("Pays the invoice invoice.txt");
        browser.click("Pay 96.00 USD");
        browser.seesIn(".verdict", "Charged", "Northwind");
        assertThat(client.get("/payments").at("data/0/invoice_number")).isEqualTo("NP-1044");
    }

    @Test
    void aTimeThatIsTypedAfterAPaymentGoesWithTheNextInvoiceAndThePaidWordsDoNot() {
        addPayee(client, "north", "Northwind Paper Ltd", "acct_north");
        visit("");
        say("Pay $63");
        browser.click("Pay 63.00 USD");
        browser.seesIn(".verdict", "Charged");
        browser.find("[name=instruction]").sendKeys("x", Keys.BACK_SPACE);
        browser.fill("pay_at", LocalDate.now(service.clock).plusDays(9) + "T09:00");

        browser.transfer("drop", "h1", INVOICE);

        browser.eventually(() -> browser.find(".choices button").click());
        browser.click("Schedule 96.00 USD");
        browser.seesIn(".verdict", "Not charged yet");
        assertThat(charges()).isOne();
    }

    @Test
    void anOrderThatWasNotPaidKeepsItsReferenceAndShowsWhoPays() {
        client.put("/sandbox", "{\"mode\":\"down\"}");
        visit("");
        browser.fill("reference", "INV-6");
        say("Pay $22");
        browser.sees("cus_sandbox");
        browser.click("Pay 22.00 USD");
        browser.sees("No money moved");
        client.put("/sandbox", "{\"mode\":\"up\"}");

        browser.click("Read it");
        browser.click("Pay 22.00 USD");
        browser.seesIn(".verdict", "Charged");
        assertThat(client.get("/payments?status=succeeded").at("data/0/reference"))
                .isEqualTo("INV-6");

        say("Pay $23");
        browser.sees("Left out from the last one: reference “INV-6”");
        assertThat(charges()).isOne();
    }

    @Test
    void aTextOfSeveralLinesIsAnInvoiceOnlyWhenThePersonSaysSo() {
        visit("");
        browser.sees("Choose an invoice");
        browser.fill("instruction", INVOICE);
        browser.lacks("Invoice: pasted text");

        browser.click("Read this text as an invoice");

        browser.sees("Invoice: pasted text", "Add this payee");
    }

    @Test
    void payingAgainCoversOnlyThePaymentThatWasShown() {
        visit("");
        say("Pay $62");
        network.cause(LATE_REQUEST, CONFIRM);
        browser.click("Pay 62.00 USD");
        browser.click("Read it");
        browser.seesIn(".reading", "Pay again?");
        network.release();
        browser.click("Hide");
        client.pay("62");

        browser.click("Pay 62.00 USD again");

        browser.sees("Not charged again");
        assertThat(charges()).isEqualTo(2);
    }

    /** What the provider's books show. */
    private List<String> paid() {
        return service.sandbox().entries(Instant.EPOCH, service.clock.instant().plusSeconds(1)).stream()
                .filter(ProviderEntry::movesMoney)
                .map(entry -> entry.money() + " " + entry.destination())
                .sorted()
                .toList();
    }
}
