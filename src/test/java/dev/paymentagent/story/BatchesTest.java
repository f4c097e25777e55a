package dev.paymentagent.story;

import static dev.paymentagent.testing.BankFiles.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Payment runs, from the file to the provider's books and the bank's file. {@link PostgresStoriesIT} repeats these. */
class BatchesTest extends AbstractBankTest {
    private static final String RUN = """
            Payments, week 10;;;
            Payee;Amount;Currency;Invoice number
            Nord GmbH;1.234,50;EUR;A-1
            sud;20,00;EUR;B-1
            Acme;7,00;USD;C-1
            Dana;8,00;USD;D-1
            """;

    @Test
    void aRunIsCheckedHeldAndDecidedAtOnceWithOneNotice() {
        Response draft = create(billing, RUN);

        assertThat(draft.json().path("totals").toString())
                .isEqualTo(
                        json(
                                "[{'currency':'EUR','amount':'1254.50','count':2},{'currency':'USD','amount':'15.00','count':2}]"));
        assertThat(rows(draft, "rail")).containsExactly("bank", "bank", "provider", "provider");
        assertThat(each(oncall.get("/runs"), "id")).isEmpty();
        assertThat(act(finance, draft, "approve", "").at("detail")).contains("not been submitted");

        Race.of(3, runner -> act(billing, draft, "submit", ""));
        Response held = act(billing, draft, "submit", "");
        service.pass(Duration.ofDays(3));

        assertThat(each(oncall.get("/payments"), "status")).hasSize(4).containsOnly("awaiting_approval");
        assertThat(events(""))
                .extracting(event -> event.path("type").asString())
                .containsExactly("batch.approval_needed");
        assertThat(service.bean(JdbcClient.class)
                        .sql("select body from outbox where channel = 'slack'")
                        .query(String.class)
                        .single())
                .contains(
                        "A payment run of 1254.50 EUR and 15.00 USD in 4 rows needs approval",
                        "#/batches/" + draft.at("id"));

        Response approved = act(
                finance,
                draft,
                "approve",
                "'except': [2, '%s'], 'state_token': '%s'",
                held.at("rows/3/payment_id"),
                held.at("state_token"));

        assertThat(rows(approved, "status")).containsExactly("pending", "cancelled", "succeeded", "cancelled");
        assertThat(charged()).containsExactly("7.00");
        assertThat(values(download(export()), "InstdAmt")).containsExactly("1234.50");
        assertThat(act(controller, draft, "approve", "").status()).isEqualTo(409);
        assertThat(rows(create(billing, RUN), "problems/0").get(0)).contains("invoice number already belongs");
        assertReplays(oncall.get("/payments/" + approved.at("rows/0/payment_id")));
    }

    @Test
    void eachRowsProblemIsNamedAndNothingIsHeldUntilTheyAreLeftOut() {
        Response draft = billing.post("/batches", json("""
                {'rows': [{'payee': 'nord', 'amount': 5, 'currency': 'EUR', 'invoice_number': 'A 1'},
                  {'payee': 'Nord GmbH', 'amount': 6, 'currency': 'EUR', 'invoice_number': 'a-1'},
                  {'payee': 'nobody', 'amount': 5, 'currency': 'EUR'}, {'amount': 5, 'currency': 'EUR'}, {'payee': 'acme', 'amount': 5},
                  {'payee': 'nord', 'amount': 5, 'currency': 'USD'}, {'payee': 'nord', 'amount': 50000, 'currency': 'EUR'},
                  {'payee': 'nord', 'amount': 5, 'currency': 'EUR', 'pay_at': '2020-01-01'}, {'payee': 'nord', 'amount': 5, 'currency': 'EUR', 'iban': 'x'}, 7]}"""));

        assertThat(rows(draft, "problems/0"))
                .zipSatisfy(
                        List.of(
                                "",
                                "as row 1",
                                "not in the payee directory",
                                "payee is required",
                                "currency is required",
                                "EUR only",
                                "above the limit",
                                "in the past",
                                "unknown field",
                                "object"),
                        (problem, cause) -> assertThat(problem).contains(cause));
        assertThat(draft.at("problems") + " " + draft.at("totals/0/amount")).isEqualTo("9 5.00");
        assertThat(act(billing, draft, "submit", "").at("detail")).contains("9 rows have problems");
        assertThat(act(billing, draft, "submit", "'except': [0]").status()).isEqualTo(400);
        assertThat(each(oncall.get("/payments"), "id")).isEmpty();
        assertThat(act(billing, draft, "submit", "'except': [2, 3, 4, 5, 6, 7, 8, 9, 10]")
                        .at("status"))
                .isEqualTo("awaiting_approval");
        assertThat(each(oncall.get("/payments"), "amount")).containsExactly("5.00");
    }

    @Test
    void theUsualRulesSayWhoMayApprove() {
        Client both = addCaller(
                "both",
                "'roles': ['client', 'approver'], 'payees': ['nord', 'sud'], 'limits': {'EUR': {'second_approval_above': '1000'}}");
        Response draft = create(both, "payee,amount,currency\nnord,2000,EUR\nsud,5,EUR");

        assertThat(billing.get("/batches/" + draft.at("id")).status()).isEqualTo(404);
        String shown = act(both, draft, "submit", "").at("state_token");
        assertThat(act(both, draft, "approve", "").status()).isEqualTo(403);
        assertThat(rows(act(finance, draft, "approve", ""), "status")).containsExactly("awaiting_approval", "pending");
        assertThat(act(finance, draft, "approve", "").at("detail")).contains("second person");
        assertThat(act(controller, draft, "approve", "'state_token': '%s'", shown)
                        .at("detail"))
                .contains("has changed");
        assertThat(act(controller, draft, "approve", "").at("status")).isEqualTo("approved");
        assertThat(events("batch.approval_needed")).hasSize(2);
        assertThat(oncall.get("/bank/queue").at("total")).isEqualTo("2005.00");
    }

    @Test
    void aRunIsOneHeldItemAndExpiresAfterAWeekWithOneReminder() {
        Response draft = create(
                billing,
                IntStream.rangeClosed(1, 150)
                        .mapToObj(row -> "nord," + row + ",EUR\n")
                        .collect(joining("", "payee,amount,currency\n", "")));

        assertThat(rows(act(billing, draft, "submit", ""), "status"))
                .hasSize(150)
                .containsOnly("awaiting_approval");
        Response single = order("sud", "2000", "1");
        assertThat(single.at("status")).isEqualTo("awaiting_approval");
        approve(finance, single);

        service.pass(Duration.ofDays(6).plusHours(23));
        service.pass(Duration.ZERO);
        assertThat(events("").stream()
                        .map(event -> event.path("type").asString())
                        .filter(type -> type.endsWith("reminder")))
                .containsExactly("batch.approval_reminder");
        service.pass(Duration.ofHours(1));
        assertThat(billing.get("/batches/" + draft.at("id")).at("status")).isEqualTo("cancelled");
    }

    @Test
    void rowsBeyondTheDailyLimitStayHeldAndSayWhy() {
        Client small = addCaller("small", "'payees': ['nord', 'sud'], 'limits': {'EUR': {'per_day': '100'}}");
        Response draft = create(small, "payee,amount,currency\nnord,60,EUR\nsud,70,EUR");
        assertThat(draft.at("warnings/0")).contains("Only 100.00 EUR");
        act(small, draft, "submit", "");

        assertThat(act(finance, draft, "approve", "").at("rows/1/problems/0")).contains("daily limit");
        service.pass(Duration.ofDays(1));
        assertThat(rows(act(finance, draft, "approve", ""), "provider_status")).containsOnly("queued");
    }

    @Test
    void rowsWaitForTheirDayAndForTheProvider() {
        String day = LocalDate.ofInstant(service.clock.instant(), ZoneOffset.UTC)
                .plusDays(2)
                .toString();
        service.bean(CircuitRegistry.class)
                .named(CircuitSnapshot.PAYMENT_SERVICE)
                .forceOpen(Samples.OPERATOR);
        Response draft = create(billing, "payee,amount,currency,pay_at\nacme,5,USD,\nnord,6,EUR," + day);
        act(billing, draft, "submit", "");

        assertThat(rows(act(finance, draft, "approve", ""), "status")).containsOnly("scheduled");
        service.bean(CircuitRegistry.class)
                .named(CircuitSnapshot.PAYMENT_SERVICE)
                .close(Samples.OPERATOR);
        service.pass(Duration.ofMinutes(1));

        assertThat(charged()).containsExactly("5.00");
        assertThat(rows(act(billing, draft, "cancel", ""), "status")).containsExactly("succeeded", "cancelled");
    }

    @Test
    void aRowIsNeverPaidBecauseItsExceptWasOverlooked() {
        Response draft = create(billing, RUN);
        act(billing, draft, "submit", "'except': [2]");

        assertThat(act(billing, draft, "submit", "'except': [2, 3]").at("detail"))
                .contains("already submitted");
        assertThat(finance.post("/batches/" + draft.at("id") + "/approve?except=3", "")
                        .at("detail"))
                .contains("except belongs in the body");
        assertThat(billing.post("/payments/" + billing.pay("9").at("id") + "/refunds?amount=1", "")
                        .status())
                .isEqualTo(400);
        assertThat(billing.with("Content-Type", "multipart/form-data; boundary=b")
                        .send(
                                "POST",
                                "/payments?pay_at=2026-03-09T10:00:00Z",
                                "--b\r\nContent-Disposition: form-data; name=\"instruction\"\r\n\r\nPay $5\r\n--b--\r\n"
                                        .getBytes(UTF_8))
                        .at("detail"))
                .contains("pay_at belongs in the body");
        assertThat(charged()).containsExactly("9.00");
        assertThat(paid(PaymentKind.REFUND)).isEmpty();
    }

    @Test
    void bothOfTwoEqualRunsWarnTheirApproverAndADraftCanBeDiscarded() {
        List<Response> drafts = Stream.generate(() -> create(careful, "payee,amount,currency\nnord,177,EUR"))
                .limit(3)
                .toList();

        assertThat(act(careful, drafts.get(2), "cancel", "").at("status")).isEqualTo("cancelled");
        drafts.forEach(draft -> act(careful, draft, "submit", ""));

        assertThat(each(oncall.get("/payments"), "id")).hasSize(2);
        assertThat(drafts.subList(0, 2))
                .allSatisfy(draft -> assertThat(
                                finance.get("/batches/" + draft.at("id")).at("warnings/0"))
                        .contains("Possible duplicates", "row 1"));
        assertThat(events("batch.approval_needed").get(1).at("/data/reason").asString())
                .contains("Possible duplicates");
    }

    @Test
    void aCodePageThatTheRequestNamesIsUsed() {
        oncall.with("Content-Type", "text/csv; charset=windows-1250")
                .send(
                        "POST",
                        "/payees/import",
                        ("id;name;iban\np;Dvořák a Černý;" + NORD).getBytes(Charset.forName("windows-1250")));

        assertThat(oncall.get("/payees/p").at("name")).isEqualTo("Dvořák a Černý");
    }

    @Test
    void aThousandRowsAreTheMost() {
        IntFunction<String> file = count -> "payee,amount,currency\n" + "nobody,1,EUR\n".repeat(count);

        assertThat(create(billing, file.apply(1000)).at("count")).isEqualTo("1000");
        assertThat(create(billing, file.apply(1001)).at("code")).isEqualTo("too_large");
        assertThat(create(billing, "x".repeat(3_000_000)).at("code")).isEqualTo("too_large");
    }

    @Test
    void payeesAreImportedAllOrNone() {
        String good =
                "Suppliers\r\nName;IBAN;BIC;Town\r\nBäckerei Müller;de89 3704 0044 0532 0130 00;;Köln\r\nNord GmbH;"
                        + SUD + ";;\r\nAcme;" + NORD + ";COBADEFF;\r\n";

        assertThat(importPayees(good + "Wrong;DE00370400440532013000;;").at("detail"))
                .contains("No payee was saved", "Line 6", "check digits");
        assertThat(oncall.get("/payees/nord").at("bank_account/iban")).isEqualTo(NORD);
        Response done = importPayees(good);

        assertThat(done.at("created/0") + done.json().path("updated")).isEqualTo("backerei-muller[\"nord\",\"acme\"]");
        assertThat(done.json().path("warnings").toString()).contains("'Town'", "changed the account of nord");
        assertThat(oncall.get("/payees/backerei-muller").at("bank_account/holder"))
                .isEqualTo("Bäckerei Müller");
        assertThat(oncall.get("/payees/acme").at("account")).isEqualTo("acct_acme");
        assertThat(importPayees(good).json().path("unchanged")).hasSize(3);
    }

    private Response importPayees(String csv) {
        return oncall.with("Content-Type", "text/csv")
                .send("POST", "/payees/import", csv.getBytes(Charset.forName("windows-1252")));
    }

    private static Response create(Client caller, String csv) {
        return caller.with("Content-Type", "text/csv").post("/batches", csv);
    }

    private static Response act(Client caller, Response batch, String action, String fields, Object... values) {
        return caller.post("/batches/" + batch.at("id") + "/" + action, json("{" + fields + "}", values));
    }

    private static List<String> rows(Response batch, String field) {
        assertThat(batch.json().has("rows")).as(batch.body()).isTrue();
        return batch.json()
                .path("rows")
                .valueStream()
                .map(row -> row.at("/" + field).asString(""))
                .toList();
    }
}
