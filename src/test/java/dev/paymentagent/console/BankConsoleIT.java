package dev.paymentagent.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.document.SampleInvoices;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.BankFiles;
import dev.paymentagent.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A supplier's way through the console: the directory, a payment run, its approval, the file and the bank's answer. */
class BankConsoleIT extends AbstractConsoleTest {
    private static final String IBAN = "DE89370400440532013000";

    @Test
    void aRunGoesFromACsvFileToTheBanksStatement(@TempDir Path folder) throws IOException {
        visit("payees");
        browser.sees("No payees yet.");
        upload(folder, "Name;IBAN\nNord GmbH;" + IBAN + "\nSud SARL;FR1420041010050500013M02606");
        browser.sees("Added: 2.");
        browser.click("Done");
        browser.click("Payment runs");
        browser.sees("No payment runs yet.");
        upload(
                folder,
                "Payee;Amount;Currency;Invoice\nNord GmbH;1.200,50;EUR;A-1\nSud SARL;30;EUR;B-1\nNobody;5;EUR;C-1");
        browser.sees("Payment run of 1,230.50 EUR", "is not in the payee directory");
        browser.click("Send for approval");
        browser.seesIn("dialog", "2 rows, 1,230.50 EUR", "1 row with problems");
        browser.click("Send for approval");
        browser.sees("The run awaits approval.");

        visit("approvals");
        browser.click("Review its rows");
        browser.eventually(() -> browser.find("tr[data-key='2'] button").click());
        browser.sees("To be rejected");
        browser.click("Approve");
        browser.seesIn("dialog", "Approve 1 row, 1,200.50 EUR?", "Rejected with it: 1 row, 30.00 EUR.");
        browser.click("Approve");
        browser.sees("The run is decided.");
        browser.click("Done");

        browser.click("Bank");
        browser.click("Make the file");
        browser.seesIn("dialog", "Make a file of 1,200.50 EUR?");
        browser.click("Make the file");
        browser.sees("Exported");
        browser.click("Act as the bank");
        browser.click("Import its reports");
        browser.seesIn("dialog", "Matched: 2", "The bank booked its debit");

        Client client = service.client();
        assertThat(client.get("/payments?status=succeeded").at("data/0/amount")).isEqualTo("1200.50");
        assertThat(BankFiles.values(
                        client.get("/bank/files/" + client.get("/bank/files").at("data/0/id") + ".xml")
                                .body(),
                        "InstdAmt"))
                .containsExactly("1200.50");
        assertThat(charges()).isZero();
    }

    @Test
    void theApproverSeesTheDocumentAsTextBesideTheAccountThatIsPaid() {
        visit("payees");
        browser.click("Add a payee");
        browser.type("id", "acme");
        browser.type("name", "Acme GmbH");
        browser.type("iban", "de89 3704 0044 0532 0130 00");
        browser.click("Save");
        browser.sees("Saved Acme GmbH.", IBAN);
        String invoice =
                SampleInvoices.PRINTED.replace("119.00", "1119.00") + "\nThank you <img src=x onerror=alert(1)>";
        service.client()
                .choose(service.client().post("/payments", Json.write(Map.of("document", Map.of("text", invoice)))), 0);

        visit("approvals");
        browser.click("See its document");
        browser.seesIn(
                "section.card",
                "1,119.00 EUR",
                IBAN,
                "Text for the payee",
                "Total due",
                "<img src=x onerror=alert(1)>");
        browser.click("Approve");
        browser.click("Approve and queue for the bank");
        browser.seesIn(".verdict", "queued for the next bank file");
    }

    private void upload(Path folder, String csv) throws IOException {
        browser.find("input[type=file]")
                .sendKeys(Files.writeString(Files.createTempFile(folder, "table", ".csv"), csv)
                        .toString());
    }
}
