package dev.paymentagent.story;

import static dev.paymentagent.testing.BankFiles.debit;
import static dev.paymentagent.testing.BankFiles.details;
import static dev.paymentagent.testing.BankFiles.entry;
import static dev.paymentagent.testing.BankFiles.statement;
import static dev.paymentagent.testing.BankFiles.zip;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.document.SampleInvoices;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.testing.Tools;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The jar, in a heap of 256 MB, against mock-bank: a bank that was written by others from the same standards. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MockBankIT {
    private static final String OURS = "NL41MOCK0000000001";
    private static final String OPEN = "NL14MOCK0000000002";
    private static final String CLOSED = "NL84MOCK0000000003";

    private Process bankProcess;
    private String bankUrl;
    private JarProcess jar;
    private Client agent;
    private Client clerk;
    private int invoices;

    @BeforeAll
    void start() throws IOException {
        Tools.require("mock-bank");
        int port = JarProcess.freePort();
        bankProcess = new ProcessBuilder("mock-bank", "--host", "127.0.0.1", "--port", String.valueOf(port), "-q")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectErrorStream(true)
                .start();
        bankUrl = "http://127.0.0.1:" + port;
        jar = JarProcess.start(
                List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"),
                TestService.all(
                        TestService.caller("agent", "client"), TestService.caller("clerk", "operator"), new String[] {
                            "payments.bank.iban=" + OURS,
                            "payments.bank.name=ACME Corporation",
                            "payments.payees.cooling-off=PT0S"
                        }));
        agent = jar.client().as("agent-key");
        clerk = jar.client().as("clerk-key");
        Map.of("Acme GmbH", OPEN, "Initech", CLOSED)
                .forEach((name, iban) -> clerk.put(
                        "/payees/" + name.substring(0, 4),
                        Json.write(Map.of("name", name, "bank_account", Map.of("iban", iban, "holder", name)))));
    }

    @AfterAll
    void stop() {
        Optional.ofNullable(bankProcess).ifPresent(Process::destroyForcibly);
        Optional.ofNullable(jar).ifPresent(JarProcess::close);
    }

    @BeforeEach
    void behaveWell() {
        behave("'accept', 'parameters': {}");
    }

    @Test
    void anEmailIsPaidAndAClosedAccountFreesItsInvoice() {
        String email = SampleInvoices.email(
                "\r\nOur invoice is attached.",
                SampleInvoices.pdf(SampleInvoices.PRINTED.replace(SampleInvoices.IBAN, OPEN)));
        String paid = agent.choose(
                        agent.key("email").post("/payments", Json.write(Map.of("document", Map.of("text", email)))), 0)
                .at("id");
        String refused = order("Init");

        upload(export());
        fetchReports(type -> type.startsWith("pain.002"));
        assertThat(List.of(state(paid), state(refused))).containsExactly("pending accepted", "declined ac04");
        passDays(5);
        fetchReports(type -> true);

        assertThat(state(paid)).isEqualTo("succeeded");
        assertThat(clerk.get("/payments/" + paid + "/document").body()).isEqualTo(email.strip());
        assertThat(agent.key("again")
                        .post("/payments", fields("Init", invoices))
                        .status())
                .isEqualTo(202);
        upload(export());
    }

    @Test
    void aFileThatIsUploadedTwiceIsPaidOnce() {
        String id = order("Acme");
        String file = export();
        long before = balance();

        upload(file);
        upload(file);
        assertThat(fetchReports(type -> type.startsWith("pain.002"))).contains("duplicate");
        assertThat(state(id)).isEqualTo("pending accepted");
        passDays(5);
        fetchReports(type -> true);

        assertThat(state(id)).isEqualTo("succeeded");
        assertThat(before - balance()).isEqualTo(invoices * 100L);
    }

    @Test
    void aSilentBanksStatementStillPays() {
        behave("'silent'");
        String id = order("Acme");

        upload(export());
        fetchReports(type -> type.startsWith("pain.002"));
        assertThat(state(id)).isEqualTo("pending exported");
        passDays(5);
        fetchReports(type -> type.startsWith("camt.053"));

        assertThat(state(id)).isEqualTo("succeeded");
    }

    @Test
    void aLateReturnFlagsThePayment() {
        behave("'return-later', 'parameters': {'days': 10}");
        String id = order("Acme");

        upload(export());
        passDays(5);
        fetchReports(type -> true);
        assertThat(state(id)).isEqualTo("succeeded");
        passDays(20);
        fetchReports(type -> true);

        assertThat(state(id)).isEqualTo("failed returned returned");
    }

    @Test
    void aLineThatTheStatementLacksLeavesItsPaymentOpen() {
        behave("'statement-gap'");
        List<String> ids = List.of(order("Acme"), order("Acme"));

        upload(export());
        passDays(5);
        fetchReports(type -> !type.startsWith("camt.054"));

        assertThat(ids.stream().map(this::state)).containsExactlyInAnyOrder("succeeded", "pending accepted");
    }

    @Test
    void aStatementOfAHundredThousandEntriesIsReadWhilePayingGoesOn(@TempDir Path folder) throws Exception {
        String id = order("Acme");
        String amount = invoices + ".00";
        export();
        String[] around = statement(OURS, "@", debit(id, amount)).split("@");
        Path file = folder.resolve("statement.xml");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(around[0]);
            for (int line = 1; line < 100_000; line++) {
                out.write(entry(
                        "DBIT",
                        line + ".01",
                        details(
                                "OTHER-" + line,
                                ("<RmtInf><Ustrd>" + "words ".repeat(23) + "</Ustrd></RmtInf>\n").repeat(8))));
            }
            out.write(around[1]);
        }

        CompletableFuture<HttpResponse<String>> reading = HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(clerk.baseUrl() + "/bank/reports"))
                                .version(HttpClient.Version.HTTP_1_1)
                                .header("Authorization", "Bearer clerk-key")
                                .POST(HttpRequest.BodyPublishers.ofFile(file))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        await().atMost(Duration.ofMinutes(2))
                .until(() -> clerk.get("/audit?subject_type=bank_report&limit=1")
                                .json()
                                .at("/data/0/after/bytes")
                                .asLong(0)
                        == Files.size(file));
        Response meanwhile = agent.key("meanwhile").post("/payments", fields("Acme", ++invoices));

        assertThat(meanwhile.status()).isEqualTo(202);
        agent.post("/runs/" + meanwhile.at("run_id") + "/cancel", "");
        assertThat(reading.get().body())
                .contains("\"matched_count\":1,", "\"unmatched_count\":99999,")
                .hasSizeLessThan(500_000);
        assertThat(state(id)).isEqualTo("succeeded");
    }

    private String order(String payee) {
        return agent.key("key " + ++invoices)
                .post("/payments", fields(payee, invoices))
                .at("id");
    }

    private static String fields(String payee, int invoice) {
        return Json.write(
                Map.of("amount", invoice, "currency", "EUR", "payee", payee, "invoice_number", "N-" + invoice));
    }

    private String export() {
        return clerk.get(clerk.post("/bank/files", "").header("Location")).body();
    }

    private void upload(String file) {
        assertThat(askBank("POST", "/payments", file).status()).isLessThan(500);
    }

    private void behave(String behaviour) {
        await().ignoreExceptions()
                .until(() -> askBank(
                                        "PATCH",
                                        "/_mock/accounts/ACME",
                                        ("{'behaviour': " + behaviour + "}").replace('\'', '"'))
                                .status()
                        == 200);
    }

    private void passDays(int days) {
        assertThat(askBank("POST", "/_mock/advance?days=" + days, "").status()).isEqualTo(200);
    }

    private long balance() {
        return Long.parseLong(askBank("GET", "/_mock/accounts/ACME", "").at("balance"));
    }

    /** Empties the mailbox, imports the wanted messages as one zip, and returns the reply. */
    private String fetchReports(Predicate<String> wanted) {
        String[] messages = askBank("GET", "/_mock/mailbox", "")
                .json()
                .valueStream()
                .filter(message -> wanted.test(message.path("type").asString()))
                .map(message -> message.path("body").asString())
                .toArray(String[]::new);
        return messages.length == 0
                ? ""
                : clerk.send("POST", "/bank/reports", zip(messages)).body();
    }

    /** mock-bank closes each connection after one reply, so a client that is used again may send on a closed one. */
    private Response askBank(String method, String path, String body) {
        HttpResponse<String> reply = HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(bankUrl + path))
                                .version(HttpClient.Version.HTTP_1_1)
                                .header("Content-Type", body.startsWith("<") ? "application/xml" : "application/json")
                                .method(method, HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        return new Response(reply.statusCode(), reply.headers(), reply.body());
    }

    private String state(String id) {
        return Stream.of("status", "provider_status", "decline_code", "cause", "flag_reason")
                .map(clerk.get("/payments/" + id)::at)
                .filter(Objects::nonNull)
                .collect(joining(" "));
    }
}
