package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.BankFiles;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Writes a release's fixtures from the real service. A release's are written once, and never edited. */
@EnabledIfSystemProperty(named = "release.record", matches = ".+")
class ReleaseRecorderTest {

    private final List<Map<String, Object>> requests = new ArrayList<>();

    @Test
    void record(@TempDir Path data) throws IOException {
        Path folder = Files.createDirectories(Release.ALL).resolve(System.getProperty("release.record"));
        Files.createDirectory(folder);
        try (FakeModel model = new FakeModel();
                TestService service = Release.service(data, model)) {
            Client staff = service.client().as("staff-key");
            String stoppedRun = populate(service, model);
            write(folder, "openapi.json", staff.get("/v3/api-docs").json());
            write(
                    folder,
                    "packet.json",
                    staff.get("/runs/" + stoppedRun + "/packet").json());
            write(folder, "requests.json", requests);
            write(folder, "reads.json", reads(staff));
            service.bean(JdbcClient.class)
                    .sql("vacuum into ?")
                    .param(folder.resolve("payments.db").toString())
                    .update();
        }
        assertThat(requests)
                .extracting(request -> request.get("summary"))
                .containsExactly(
                        "201 succeeded yes",
                        "202 awaiting_approval no",
                        "202 paused no",
                        "201 succeeded yes",
                        "202 scheduled no",
                        "402 declined no",
                        "202 pending unknown");
    }

    private String populate(TestService service, FakeModel model) {
        Client billing = service.client().as("billing-key");
        service.client()
                .as("staff-key")
                .put("/payees/zoe", "{\"name\":\"Zoë Ng\",\"aliases\":[\"Zoë\"],\"account\":\"acct_1\"}");
        service.client().as("staff-key").put("/tools/ask_user", "{\"enabled\":false}");
        model.then(Reply.pay("50", "USD", "Zoë"));
        Response paid = keyed(service, "billing-key", "{\"instruction\":\"Pay Zoë $50\",\"reference\":\"INV-7\"}");
        billing.post("/payments/" + paid.at("id") + "/refunds", "{\"amount\":\"20\"}");
        keyed(service, "billing-key", "{\"amount\":\"2000\",\"currency\":\"eur\",\"payee\":\"Zoë\"}");
        billing.post(
                "/workflows",
                "{\"steps\":[{\"id\":\"a\",\"amount\":1},{\"id\":\"b\",\"after\":[\"a\"],\"amount\":2}]}");
        String stopped = billing.say("Pay Zoë $5").at("run_id");
        model.then(Reply.call("find_payments", "{}").usage(19_000, 10));
        keyed(service, "billing-key", "{\"instruction\":\"Pay Zoë $9\"}");
        model.then(Reply.say("""
{"kind":"invoice","status":"to pay","seller":"Acme","number":"A-7","currency":"USD","amount_due":"119.00"}"""));
        addAgentWithInvoice(service);
        keyed(
                service,
                "billing-key",
                "{\"amount\":\"6\",\"pay_at\":\"" + service.clock.instant().plusSeconds(30) + "\"}");
        billing.post("/payments/preview", "{\"amount\":\"8\"}");
        adoptDisputedCharge(service.client().as("staff-key"));
        payByBank(service);
        refundTicket(service);
        service.sandbox().switchTo(SandboxMode.DECLINE);
        keyed(service, "billing-key", "{\"amount\":\"3\"}");
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        keyed(service, "billing-key", "{\"amount\":\"4\"}");
        service.sandbox().switchTo(SandboxMode.UP);
        return stopped;
    }

    private void addAgentWithInvoice(TestService service) {
        Client staff = service.client().as("staff-key");
        staff.put("/payees/acme", "{\"name\":\"Acme\",\"account\":\"acct_2\",\"application_fee\":{\"percent\":\"2\"}}");
        staff.put(
                "/callers/ops",
                "{\"payees\":[\"acme\"],\"limits\":{\"USD\":{\"per_payment\":\"500\",\"per_day\":\"900\"}}}");
        staff.put(
                "/budgets/ops",
                "{\"callers\":[\"ops\"],\"currency\":\"USD\",\"window\":\"month\",\"max_amount\":\"200\"}");
        keyed(
                service,
                staff.post("/callers/ops/keys", "").at("key"),
                "{\"amount\":\"119\",\"payee\":\"acme\",\"document\":{\"text\":\"Acme\\nInvoice no. A-7\\nTotal due USD 119.00\"}}");
    }

    private static void payByBank(TestService service) {
        Client staff = service.client().as("staff-key");
        Client billing = service.client().as("billing-key");
        staff.put(
                "/payees/nord",
                "{\"name\":\"Nord\",\"bank_account\":{\"iban\":\"DE89370400440532013000\",\"holder\":\"Nord GmbH\"}}");
        String batch = "/batches/"
                + billing.post(
                                "/batches",
                                "{\"rows\":[{\"payee\":\"nord\",\"amount\":\"70\",\"currency\":\"EUR\",\"invoice_number\":\"N-1\"}]}")
                        .at("id");
        billing.post(batch + "/submit", "");
        String payment = staff.post(batch + "/approve", "").at("rows/0/payment_id");
        String file = staff.post("/bank/files", "").at("id");
        String account = BankFiles.values(
                        staff.get("/bank/files/" + file + ".xml").body(), "IBAN")
                .get(0);
        staff.post("/bank/reports", BankFiles.statement(account, BankFiles.debit(payment, "70.00")));
        assertThat(staff.get("/payments/" + payment).at("status")).isEqualTo("succeeded");
    }

    private static void refundTicket(TestService service) {
        Client staff = service.client().as("staff-key");
        staff.put("/callers/desk", "{\"checkout_refunds\":\"P90D\",\"limits\":{\"USD\":{}}}");
        Client desk = service.client().as(staff.post("/callers/desk/keys", "").at("key"));
        Client token = service.client()
                .as(desk.post("/tokens", "{\"customer\":\"jane@example.com\",\"expires_in\":\"PT1H\"}")
                        .at("key"));
        assertThat(token.post("/refunds", "{\"charge\":\"7285\",\"amount\":\"5\"}")
                        .at("status"))
                .isEqualTo("succeeded");
    }

    private static void adoptDisputedCharge(Client staff) {
        String charge = staff.post("/sandbox/charges", "{\"amount\":\"80\"}").at("provider_id");
        staff.post("/sandbox/charges/" + charge + "/refunds", "{\"amount\":\"10\"}");
        staff.put("/sandbox/charges/" + charge + "/dispute", "{\"status\":\"needs_response\"}");
        Response adopted = staff.post("/payments/adopt", "{\"provider_id\":\"" + charge + "\",\"caller\":\"billing\"}");
        assertThat(adopted.at("dispute/status")).isEqualTo("needs_response");
    }

    private Response keyed(TestService service, String apiKey, String body) {
        String key = "key-" + requests.size();
        Response reply = service.client().as(apiKey).key(key).post("/payments", body);
        requests.add(new TreeMap<>(Map.of(
                "api_key",
                apiKey,
                "key",
                key,
                "body",
                body,
                "summary",
                reply.summary(),
                "run_id",
                reply.at("run_id"))));
        return reply;
    }

    private static Map<String, JsonNode> reads(Client staff) {
        Map<String, JsonNode> reads = new TreeMap<>();
        Stream<String> runs = staff.get("/runs?limit=100")
                .json()
                .path("data")
                .valueStream()
                .map(run -> "/runs/" + run.path("id").asString());
        Stream.concat(
                        Stream.of(
                                "/payments",
                                "/payees",
                                "/tools",
                                "/workflows",
                                "/sandbox",
                                "/runs/patterns",
                                "/callers/ops",
                                "/budgets",
                                "/batches",
                                "/bank/files",
                                "/audit",
                                "/reports/totals?by=caller"),
                        runs)
                .forEach(path -> reads.put(path, staff.get(path).json()));
        return reads;
    }

    private static void write(Path folder, String name, Object value) {
        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(folder.resolve(name), value);
    }
}
