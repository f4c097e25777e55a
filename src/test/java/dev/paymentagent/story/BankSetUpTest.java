package dev.paymentagent.story;

import static dev.paymentagent.testing.BankFiles.debit;
import static dev.paymentagent.testing.BankFiles.statement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.BankSettings;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A company that has only a bank, with the default safeguards, through its start, a restore and a later provider. */
class BankSetUpTest {
    private static final String OURS = "NL91ABNA0417164300";
    private static final String SUPPLIER =
            "{\"name\": \"Nord\", \"bank_account\": {\"iban\": \"%s\", \"holder\": \"Nord\"}}";

    @Test
    void itNeedsNoProviderAndNeverPretendsToPay() throws IOException {
        try (TestService service = start("payments.payees.cooling-off=PT24H")) {
            Client clerk = service.client().as("clerk-key");
            Response held = order(service, "1", "5");

            assertThat(agent(service).key("a").pay("50").at("detail")).contains("has no payment provider");
            assertThat(held.brakes()).containsExactly("policy:cooling_off escalate");
            assertThat(held.at("message")).doesNotContain("sandbox");
            assertThat(clerk.post("/payments/" + held.at("id") + "/approve", "").at("detail"))
                    .contains("another person");
            service.client().as("boss-key").post("/payments/" + held.at("id") + "/approve", "");
            assertThat(order(service, "2", "6").at("provider_status")).isEqualTo("queued");

            clerk.put("/payees/nord", SUPPLIER.formatted(AbstractBankTest.SUD));
            String batch = agent(service)
                    .post("/batches", "payee,amount,currency\nnord,7,EUR")
                    .at("id");
            agent(service).post("/batches/" + batch + "/submit", "");
            assertThat(clerk.post("/batches/" + batch + "/approve", "").status())
                    .isEqualTo(403);

            service.restart("payments.bank.iban=" + AbstractBankTest.NORD);
            assertThat(service.client().as("clerk-key").get("/bank/queue").at("left_out/0/message"))
                    .contains("another account");
            assertThatThrownBy(() -> service.restart("payments.provider=sandbox"))
                    .rootCause()
                    .hasMessageContaining("belongs to none (live)");
            service.restart("payments.provider=stripe", "payments.stripe.api-key=sk_live_x");
            assertThat(agent(service).get("/me").at("provider")).isEqualTo("stripe");
        }
    }

    @Test
    void afterARestoreNothingIsExportedAgainUntilAPersonHasSettledIt(@TempDir Path restored) throws IOException {
        try (TestService service = start()) {
            List<Response> payments = List.of(
                    order(service, "1", "5"),
                    order(service, "2", "6"),
                    order(service, "3", "2000"),
                    order(service, "4", "3000"));
            service.backUpTo(restored.resolve("payments.db"));

            service.restart("payments.data-dir=" + restored);
            Client clerk = service.client().as("clerk-key");
            assertThat(clerk.post("/bank/files", "").at("code")).isEqualTo("restoring");
            clerk.post("/restore/release", "");
            service.client().as("boss-key").post("/payments/" + payments.get(2).at("id") + "/approve", "");

            assertThat(clerk.post("/bank/files", "").status()).isEqualTo(409);
            assertThat(clerk.get("/bank/queue").json().path("left_out")).hasSize(3);
            clerk.post(
                    "/bank/reports",
                    statement(
                            OURS,
                            debit(payments.get(0).at("id"), "5.00"),
                            debit(payments.get(3).at("id"), "3000.00")));
            clerk.post(
                    "/payments/" + payments.get(1).at("id") + "/resolve",
                    "{\"status\": \"pending\", \"reason\": \"The bank has no such order.\"}");

            assertThat(clerk.post("/bank/files", "").at("total")).isEqualTo("6.00");
            assertThat(payments.stream()
                            .map(payment ->
                                    clerk.get("/payments/" + payment.at("id")).at("status")))
                    .containsExactly("succeeded", "pending", "pending", "succeeded");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "NL91ABNA0417164301, Us, payments.bank.iban has wrong check digits",
        "CH9300762011623852957, Us, European Economic Area",
        "NL91ABNA0417164300, ?, payments.bank.name must have",
        "NL91ABNA0417164300, , must be set together"
    })
    void aWrongSettingIsNamed(String iban, String name, String cause) {
        assertThatThrownBy(() -> new BankSettings(iban, name, null, 3)).hasMessageContaining(cause);
    }

    private static TestService start(String... more) {
        TestService service = new TestService(TestService.all(
                more,
                TestService.caller("agent", "client"),
                TestService.caller("clerk", "operator,approver"),
                TestService.caller("boss", "approver"),
                new String[] {"payments.bank.iban=nl91 abna 0417 1643 00", "payments.bank.name=Our Company"}));
        service.client().as("clerk-key").put("/payees/nord", SUPPLIER.formatted(AbstractBankTest.NORD));
        return service;
    }

    private static Client agent(TestService service) {
        return service.client().as("agent-key");
    }

    private static Response order(TestService service, String invoice, String amount) {
        return agent(service)
                .key(invoice)
                .post(
                        "/payments",
                        Json.write(Map.of(
                                "amount", amount, "currency", "EUR", "payee", "nord", "invoice_number", invoice)));
    }
}
