package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.testing.Response;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** The sandbox's own bank account, and two suppliers that have only a bank account. */
abstract class AbstractBankTest extends AbstractControlsTest {
    static final String OURS = CompanyAccount.SANDBOX.iban();
    static final String NORD = "DE89370400440532013000";
    static final String SUD = "FR1420041010050500013M02606";

    @BeforeEach
    void addSuppliers() {
        putSupplier("nord", "Nord GmbH", NORD);
        putSupplier("sud", "Sud SARL", SUD);
    }

    Response putSupplier(String id, String name, String iban) {
        return oncall.put(
                "/payees/" + id,
                Json.write(Map.of("name", name, "bank_account", Map.of("iban", iban, "holder", name))));
    }

    Response order(String payee, String amount, String invoice) {
        return pay(
                billing,
                "'amount': '%s', 'currency': 'EUR', 'payee': '%s', 'invoice_number': '%s'",
                amount,
                payee,
                invoice);
    }

    /** Returns the new file's id. */
    String export() {
        Response file = oncall.post("/bank/files", "");
        assertThat(file.status()).as(file.body()).isEqualTo(201);
        return file.at("id");
    }

    String download(String fileId) {
        return oncall.get("/bank/files/" + fileId + ".xml").body();
    }

    Response report(String xml) {
        return report(xml.getBytes(UTF_8));
    }

    Response report(byte[] file) {
        return oncall.with("Content-Type", "application/octet-stream").send("POST", "/bank/reports", file);
    }

    Response resolve(Response payment, String status) {
        return oncall.post(
                "/payments/" + payment.at("id") + "/resolve",
                json("{'status': '%s', 'reason': 'Asked the bank.'}", status));
    }

    Response withdraw(String fileId) {
        return oncall.post("/bank/files/" + fileId + "/withdraw", json("{'reason': 'Never sent.'}"));
    }

    /** Such as "pending exported" or "failed returned returned": the status, its detail and any flag. */
    String state(Response payment) {
        Response current = now(payment);
        return Stream.of("status", "provider_status", "decline_code", "cause", "flag_reason")
                .map(current::at)
                .filter(Objects::nonNull)
                .collect(joining(" "));
    }
}
