package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.database.Database;
import dev.paymentagent.json.Json;
import dev.paymentagent.reconciliation.BooksComparison;
import dev.paymentagent.run.StoredEvents;
import dev.paymentagent.testing.BankFiles;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** After an erasure, no table has the person's details, and the money is as it was. */
class ErasureTest extends AbstractBankTest {

    private static final String IBAN = "NL91ABNA0417164300";
    private static final String[] DETAILS = {
        "quilliam", "zébulon", "zebulon", "acct_zq", "nl91abna", "nl91 abna", "de999888777", "dental", "harbour lane"
    };

    @BeforeEach
    void addThePerson() {
        oncall.put(
                "/payees/p-17",
                json("{'name': 'Zébulon Quilliam', 'aliases': ['Quilliam'], 'account': 'acct_zq_old'}"));
        oncall.put(
                "/payees/p-17?reason=dental",
                json(
                        "{'name': 'Zébulon Quilliam', 'aliases': ['Quilliam'], 'account': 'acct_zq', 'identifiers': ['DE999888777'], 'bank_account': {'iban': '%s', 'holder': 'Z. Quilliam'}}",
                        IBAN));
    }

    @Test
    void aPayeeIsErasedFromEveryTable() {
        Response charge = billing.key("k").say("Pay Quilliam $40");
        refund(
                billing,
                pay(billing, "'amount': 30, 'payee': 'p-17', 'memo': 'Dental work', 'reference': 'Quilliam March'"),
                "5");
        finance.post(
                "/payments/"
                        + pay(billing, "'amount': 2000, 'payee': 'p-17', 'memo': 'dental'")
                                .at("id") + "/approve",
                json("{'reason': 'Dental bill is right'}"));
        Response invoice = billing.choose(
                billing.post(
                        "/payments",
                        Json.write(
                                Map.of(
                                        "document",
                                        Map.of(
                                                "text",
                                                "Zébulon Quilliam\n7 Harbour Lane\nInvoice no. Z-1\nTotal due EUR 90.00\nIBAN NL91 ABNA 0417 1643 00")))),
                0);
        export();
        String statement = BankFiles.statement(
                OURS,
                BankFiles.entry(
                        "DBIT",
                        "90.00",
                        BankFiles.details(
                                invoice.at("id"),
                                "<RltdPties><CdtrAcct><Id><IBAN>" + IBAN + "</IBAN></Id></CdtrAcct></RltdPties>")));
        report(statement);
        billing.answer(billing.say("Pay my dental bill of $7"), "Quilliam");
        billing.preview("Pay zebulon quilliam $3 for dental care");
        pay(billing, "'amount': 99999, 'payee': 'quilliam', 'memo': 'dental'");
        billing.post("/workflows", json("{'steps': [{'id': 'a', 'amount': 8, 'payee': 'p-17', 'memo': 'dental'}]}"));
        service.runOneStep();
        Response draft = billing.with("Content-Type", "text/csv")
                .post("/batches", "payee,amount,currency,memo\nQuilliam,6,USD,dental\nAcme,7,USD,paper");
        Response others = pay(billing, "'amount': 9, 'payee': 'acme', 'memo': 'Chair for Zébulon Quilliam'");
        String totals = finance.get("/reports/totals?by=payee").body();
        assertThat(everything()).contains("quilliam", "dental", "harbour lane");

        Response erased = erase("'payee': 'p-17'");

        assertThat(erased.status()).as(erased.body()).isEqualTo(200);
        assertThat(Stream.of("payees", "documents", "batches", "workflow_steps")
                        .map(kind -> erased.at("removed/" + kind)))
                .containsOnly("1");
        assertThat(everything().lines().filter(line -> Stream.of(DETAILS).anyMatch(line::contains)))
                .isEmpty();
        assertThat(finance.get("/reports/totals?by=payee").body()).isEqualTo(totals);
        assertThat(now(others).at("memo")).isEqualTo("Chair for [erased]");
        assertThat(billing.get("/runs/" + others.at("run_id")).json().path("events"))
                .isNotEmpty();
        assertThat(each(finance.get("/payments?q=chair"), "id")).containsExactly(others.at("id"));
        assertThat(billing.key("k").say("Pay Quilliam $40").at("id")).isEqualTo(charge.at("id"));
        assertThat(billing.post("/batches/" + draft.at("id") + "/submit", "{}").at("detail"))
                .contains("has been erased");
        assertThat(refund(billing, charge, "1").status()).isEqualTo(201);
        report(statement);
        assertThat(state(invoice)).isEqualTo("succeeded");
        assertThat(service.bean(BooksComparison.class)
                        .compare(
                                service.clock.instant().minusSeconds(60),
                                service.clock.instant().plusSeconds(60),
                                BooksComparison.Mode.REPORT)
                        .differences())
                .isEmpty();
        assertThat(erase("'payee': 'p-17'").at("removed/documents")).isEqualTo("0");
    }

    @Test
    void aCustomerIsErasedByAddress() {
        Client desk = addCaller("desk", USD_LIMITS + ", 'checkout_refunds': 'P90D'");
        Response ticket = desk.post(
                "/payments",
                json(
                        "{'instruction': 'I was charged twice for order 7301. Please refund one. I am moving to Harbour Lane.', 'customer': 'jane@example.com'}"));
        Response refund = desk.choose(ticket, 0);
        Client token = service.client()
                .as(desk.post("/tokens", json("{'customer': 'jane@example.com', 'expires_in': 'PT1H'}"))
                        .at("key"));
        Response others = desk.post("/refunds", json("{'charge': 'sbx_shop_4', 'amount': 1}"));
        assertThat(everything()).contains("jane example", "jane@example.com", "harbour lane");

        Response erased = erase("'customer': 'Jane@Example.com'");

        assertThat(erased.at("ids/0")).as(erased.body()).isEqualTo("cus_jane");
        assertThat(everything()).doesNotContain("jane example", "jane@example.com", "harbour lane");
        assertThat(now(refund).at("amount") + " " + now(refund).at("customer")).isEqualTo("49.00 cus_jane");
        assertThat(now(others).at("customer_name")).isEqualTo("Sam Example");
        assertThat(token.get("/me").status()).isEqualTo(401);
    }

    @Test
    void itIsRefusedWhileAPaymentAWorkflowOrADisputeIsOpen() {
        Response charge = pay(billing, "'amount': 5, 'payee': 'p-17'");
        Response held = pay(billing, "'amount': 2000, 'payee': 'p-17'");
        assertThat(erase("'payee': 'p-17'").at("detail")).contains(held.at("id"));
        finance.post("/payments/" + held.at("id") + "/reject", "{}");

        String workflow = billing.post("/workflows", json("{'steps': [{'id': 'a', 'instruction': 'Pay Quilliam $8'}]}"))
                .at("id");
        assertThat(erase("'payee': 'p-17'").at("detail")).contains(workflow);
        billing.post("/workflows/" + workflow + "/cancel", "");

        oncall.put("/sandbox/charges/" + charge.at("provider_id") + "/dispute", json("{'status': 'needs_response'}"));
        service.pass(Duration.ZERO);
        assertThat(erase("'payee': 'p-17'").status()).isEqualTo(409);
        assertThat(oncall.get("/payees/p-17").at("name")).isEqualTo("Zébulon Quilliam");
        assertThat(erase("'payee': 'nobody'").status()).isEqualTo(404);
    }

    @Test
    void aNamesakeAndAWordThatIsAlsoACodeAreLeftAlone() {
        oncall.put("/payees/p-17", json("{'name': 'Dana', 'aliases': ['pay', 'USD'], 'account': 'acct_zq'}"));
        Response others = pay(billing, "'amount': 5, 'payee': 'acme', 'memo': 'Lunch with Dana'");

        erase("'payee': 'p-17'");

        assertThat(now(others).at("memo")).isEqualTo("Lunch with Dana");
        assertThat(billing.get("/runs/" + others.at("run_id")).at("order/currency"))
                .isEqualTo("USD");
        assertThat(oncall.get("/payees/dana").at("name")).isEqualTo("Dana");
    }

    @Test
    void noDebtOfAnyoneIsFreedToBePaidAgain() {
        oncall.put(
                "/payees/p-17",
                json("{'name': 'Anna Vogelsang', 'aliases': ['Vogelsang', 'June'], 'account': 'acct_zq'}"));
        String paid = "'amount': 30, 'payee': '%s', 'invoice_number': 'VOGELSANG-1'";
        pay(billing, paid, "acme");
        pay(billing, paid, "p-17");
        Response preview = billing.post(
                "/payments/preview", json("{'amount': 4, 'payee': 'acme', 'reference': 'Vogelsang rent'}"));
        Response draft = billing.with("Content-Type", "text/csv")
                .post("/batches", "payee,amount,currency,invoice_number\nAcme,43,USD,VOGELSANG-JUNE");
        String workflow = billing.post(
                        "/workflows",
                        json("{'steps': [{'id': 'a', 'amount': 8, 'payee': 'acme', 'memo': 'due in June'}]}"))
                .at("id");
        Response question = billing.say("Pay Acme in June");

        assertThat(erase("'payee': 'p-17'").status()).isEqualTo(200);
        addPayee("p-17", "Anna");

        assertThat(List.of("acme", "p-17"))
                .allMatch(payee ->
                        "duplicate_invoice".equals(pay(billing, paid, payee).at("code")));
        assertThat(billing.choose(preview, 0).at("reference")).isEqualTo("Vogelsang rent");
        assertThat(billing.get("/batches/" + draft.at("id")).at("rows/0/invoice_number"))
                .isEqualTo("VOGELSANG-JUNE");
        assertThat(billing.get("/runs/" + question.at("run_id")).at("goal")).isEqualTo("Pay Acme in June");
        service.runOneStep();
        assertThat(finance.get("/payments/"
                                + billing.get("/workflows/" + workflow).at("steps/0/payment_id"))
                        .at("memo"))
                .isEqualTo("due in June");
    }

    @Test
    void anErasedInvoiceNumberStillHoldsAPaymentThatMayBeItsCopy() {
        pay(billing, "'amount': 40, 'payee': 'p-17', 'invoice_number': 'Quilliam 42'");
        erase("'payee': 'p-17'");
        addPayee("p-17", "Anna");

        assertThat(pay(billing, "'amount': 40, 'payee': 'p-17', 'invoice_number': '42'")
                        .at("status"))
                .isEqualTo("awaiting_approval");
    }

    @Test
    void otherPeoplesDraftsAndWaitingStepsArePaidAsTheyWereWritten() {
        String draft = billing.with("Content-Type", "text/csv")
                .post("/batches", "payee,amount,currency,memo\nAcme,43,USD,Rent for Quilliam")
                .at("id");
        String workflow = billing.post(
                        "/workflows",
                        json("{'steps': [{'id': 'a', 'amount': 8, 'payee': 'acme', 'memo': 'Rent for Quilliam'}]}"))
                .at("id");

        assertThat(erase("'payee': 'p-17'").at("remains/0")).contains(draft, workflow);

        service.runOneStep();
        assertThat(billing.get("/batches/" + draft).at("rows/0/memo")).isEqualTo("Rent for Quilliam");
        assertThat(finance.get("/payments").at("data/0/memo")).isEqualTo("Rent for Quilliam");
    }

    @Test
    void anInvoiceThatWasDeletedCannotBePaidWithoutItsEvidence() {
        String invoice = "Acme\nInvoice no. O-77\nWork done by Zébulon Quilliam\nTotal due USD 77.00";
        Response question = billing.post("/payments", Json.write(Map.of("document", Map.of("text", invoice))));

        assertThat(erase("'payee': 'p-17'").at("removed/documents")).isEqualTo("1");

        assertThat(billing.choose(question, 0).at("detail")).contains("no longer stored");
        assertThat(service.sandbox().status().charges()).isZero();
    }

    @Test
    void theDefaultPayerIsNotErased() {
        Response charge = pay(billing, "'amount': 5, 'memo': 'Lunch'");

        assertThat(erase("'customer': 'cus_sandbox'").at("detail")).contains("default payer");
        assertThat(now(charge).at("memo")).isEqualTo("Lunch");
    }

    @Test
    void otherSpellingsAreFoundInOthersRecordsAndAnOpenPaymentIsNamed() {
        oncall.put(
                "/payees/p-17",
                Json.write(Map.of(
                        "name", "Zoë Müller-Quast", "aliases", List.of("Z. O'Harrow", "田中花子"), "account", "acct_zq")));
        Response others = billing.post(
                "/payments",
                Json.write(Map.of(
                        "amount",
                        5,
                        "memo",
                        "ZOE Mueller-Quast, Zoe Müller-Quast, Z. O’Harrow, to田中花子様",
                        "metadata",
                        Map.of("Zoë Müller-Quast", "acct_zq"))));
        Response open = pay(billing, "'amount': 2000, 'memo': 'For Zoë Müller-Quast'");

        assertThat(erase("'payee': 'p-17'").at("remains/0")).contains(open.at("id"));

        assertThat(now(others).at("memo")).isEqualTo("[erased], [erased], [erased], to[erased]様");
        assertThat(now(others).at("metadata/[erased]")).isEqualTo("[erased]");
    }

    @Test
    void aCustomersIdFindsTheNameAndAddressThatOnlyATicketHadAndSparesANamesake() {
        Client desk = addCaller("desk", USD_LIMITS + ", 'checkout_refunds': 'P90D'");
        desk.post("/payments", json("{'instruction': 'Please refund order 7302', 'customer': 'sam@example.com'}"));
        desk.post("/payments", json("{'instruction': 'Please refund order 7301', 'customer': 'jane@example.com'}"));
        addPayee("jd", "Jane Example");
        Response others =
                pay(billing, "'amount': 5, 'payee': 'jd', 'memo': 'Jane Example, for Sam Example sam@example.com'");

        erase("'customer': 'cus_sam'");
        erase("'customer': 'cus_jane'");

        assertThat(now(others).at("memo")).isEqualTo("Jane Example, for [erased] [erased]");
        assertThat(oncall.get("/payees/jd/history").at("data/0/after/name")).isEqualTo("Jane Example");
        assertThat(erase("'customer': 'nobody@example.com'").status()).isEqualTo(404);
        assertThat(erase("'customer': 'cus_typo'").status()).isEqualTo(404);
    }

    private Response erase(String person) {
        String who = person.contains("p-17") ? "Zébulon Quilliam" : "She";
        return admin.post("/erasures", json("{%s, 'reason': '%s has asked.'}", json(person), who));
    }

    /** Every value of every table, in lower case, apart from the bank files. */
    private String everything() {
        JdbcClient jdbc = service.bean(JdbcClient.class);
        String tables = service.bean(Database.class).sqlite()
                ? "select name from sqlite_schema where type = 'table' and name not like 'sqlite%'"
                : "select tablename from pg_tables where schemaname = current_schema()";
        Stream<String> values = jdbc.sql(tables).query(String.class).list().stream()
                .filter(table -> !table.equals("bank_files"))
                .flatMap(table -> jdbc.sql("select * from " + table).query().listOfRows().stream()
                        .flatMap(row -> row.values().stream())
                        .map(value ->
                                table + ": " + (value instanceof byte[] bytes ? new String(bytes, UTF_8) : value)));
        List<String> events = jdbc.sql("select * from run_events")
                .query((row, n) -> StoredEvents.in(row).read().toString())
                .list();
        return Stream.concat(values, events.stream()).collect(joining("\n")).toLowerCase(Locale.ROOT);
    }
}
