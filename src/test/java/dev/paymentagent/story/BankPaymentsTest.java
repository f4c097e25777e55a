package dev.paymentagent.story;

import static dev.paymentagent.testing.BankFiles.debit;
import static dev.paymentagent.testing.BankFiles.returned;
import static dev.paymentagent.testing.BankFiles.statement;
import static dev.paymentagent.testing.BankFiles.status;
import static dev.paymentagent.testing.BankFiles.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.document.SampleInvoices;
import dev.paymentagent.json.Json;
import dev.paymentagent.reconciliation.BooksComparison;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From the directory to the payment file. {@link PostgresStoriesIT} repeats these. */
class BankPaymentsTest extends AbstractBankTest {

    @Test
    void eurosAreQueuedExportedAndPaidWithoutTheProvider() {
        Response queued = order("nord", "119", "RE_2026/7");

        assertThat(Stream.of("rail", "final", "provider_status", "remittance", "bank_account/iban")
                        .map(queued::at))
                .containsExactly("bank", "false", "queued", "RE-2026/7", NORD);
        assertThat(queued.summary()).isEqualTo("202 pending unknown");
        assertReplays(queued);
        assertThat(order("nord", "119", "re 2026 7").at("code")).isEqualTo("duplicate_invoice");

        Response file = oncall.post("/bank/files", "");
        String xml = download(file.at("id"));

        assertThat(file.at("count") + " " + file.at("total")).isEqualTo("1 119.00");
        assertThat(values(xml, "IBAN|Ustrd|EndToEndId"))
                .containsExactly(OURS, queued.at("id").replace('_', '-'), NORD, "RE-2026/7");
        assertThat(state(queued)).isEqualTo("pending exported");
        assertThat(oncall.post("/bank/files", "").at("detail")).contains("Nothing is queued", file.at("id"));

        report(statement(OURS, debit(queued.at("id"), "119.00")));
        service.pass(Duration.ofDays(40));

        assertThat(state(queued)).isEqualTo("succeeded");
        assertThat(download(file.at("id"))).isEqualTo(xml);
        assertThat(refund(billing, queued, "5").at("detail")).contains("cannot be refunded");
        assertThat(service.sandbox().status().calls()).isZero();
        assertThat(service.bean(BooksComparison.class)
                        .compare(Instant.EPOCH, service.clock.instant(), BooksComparison.Mode.REPORT)
                        .differences())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            de89 3704 0044 0532 0130 00           | cobadeff       | DE89370400440532013000
            IBAN: DE89-3704-0044-0532-0130-00     | BIC COBADEFFXXX | DE89370400440532013000
            DE89\u00a03704\u00a00044 0532 0130 00\u200e | COBA DE FF | DE89370400440532013000
            DE89 3704 0044 0532 0130 01           | COBADEFF       | bank_account.iban has wrong check digits
            DE54 3704 0044 0532 0130 001          | COBADEFF       | bank_account.iban
            0532013000                            | COBADEFF       | bank_account.iban must be
            DE89370400440532013000                | COBA           | bank_account.bic must have
            DE89370400440532013000                | СOBADEFF       | bank_account.bic must have
            """)
    void anAccountIsReadAsPeopleTypeIt(String iban, String bic, String expected) {
        Response saved = oncall.put(
                "/payees/x",
                Json.write(Map.of("name", "X", "bank_account", Map.of("iban", iban, "holder", "X", "bic", bic))));

        assertThat(saved.at(saved.status() == 200 ? "bank_account/iban" : "detail"))
                .startsWith(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DE89370400440532013000      | Müller & Söhne <GmbH> | Straße № 5 für 3 € | Mueller + Soehne GmbH | Strasse No 5 fuer 3 EUR
            FR1420041010050500013M02606 | L’Œuvre Müller        | Λογαριασμός "7"    | L'OEuvre Muller       | Logariasmos 7
            DE89370400440532013000      | Nord                  | rf18 5390 0754 7034 | Nord                 | RF18539007547034
            """)
    void theFileHasTheTextsThatTheApproverSaw(
            String iban, String holder, String invoice, String name, String remittance) {
        putSupplier("x", holder, iban);
        Response held = billing.post(
                "/payments",
                Json.write(Map.of("amount", "2000", "currency", "EUR", "payee", "x", "invoice_number", invoice)));

        assertThat(List.of(held.at("bank_account/holder"), held.at("remittance")))
                .containsExactly(name, remittance);
        assertThat(approve(finance, held).at("provider_status")).isEqualTo("queued");
        String xml = download(export());
        assertThat(values(xml, "Nm|Ustrd|Ref")).endsWith(name, remittance);
        assertThat(xml.contains("<Cd>SCOR</Cd>")).isEqualTo(remittance.startsWith("RF"));
    }

    @Test
    void whatTheBankCannotTakeIsRefusedByItsCause() {
        assertThat(putSupplier("swiss", "Berg AG", "CH9300762011623852957").at("warnings/0"))
                .contains("European Economic Area");

        assertThat(order("swiss", "5", "1").at("detail")).contains("European Economic Area", "CH");
        assertThat(pay(billing, "'amount': 5, 'currency': 'USD', 'payee': 'nord'")
                        .at("detail"))
                .contains("EUR only");
        assertThat(pay(
                                billing,
                                "'amount': 5, 'currency': 'EUR', 'payee': 'nord', 'customer': 'cus_1', 'payment_method': 'pm_1'")
                        .at("detail"))
                .contains("name no customer");
        assertThat(each(oncall.get("/payments"), "id")).isEmpty();
    }

    @Test
    void aPayeeWithBothAccountsGetsOnlyTheCompanysOwnEurosByBank() {
        oncall.put("/payees/nord", json("{'name': 'Nord GmbH', 'account': 'acct_nord'}"));

        assertThat(order("nord", "5", "1").at("rail")).isEqualTo("bank");
        assertThat(pay(billing, "'amount': 6, 'currency': 'USD', 'payee': 'nord'")
                        .at("rail"))
                .isEqualTo("provider");
        assertThat(pay(
                                billing,
                                "'amount': 7, 'currency': 'EUR', 'payee': 'nord', 'customer': 'cus_1', 'payment_method': 'pm_1'")
                        .at("rail"))
                .isEqualTo("provider");
        assertThat(charged()).containsExactlyInAnyOrder("6.00", "7.00");
        assertThat(each(oncall.get("/payments?rail=bank"), "amount")).containsExactly("5.00");
    }

    @Test
    void theAccountIsFrozenAndAChangeBeforeApprovalStopsThePayment() {
        Response approved = approve(finance, order("nord", "2000", "1"));
        Response held = order("nord", "3000", "2");

        putSupplier("nord", "Nord GmbH", SUD);

        assertThat(events("payee.changed"))
                .singleElement()
                .satisfies(
                        event -> assertThat(event.at("/data/previous_account").asString())
                                .isEqualTo(NORD));
        assertThat(approve(finance, held).at("detail")).contains("has changed since");
        Response file = oncall.post("/bank/files", "");
        assertThat(file.at("warnings/0/payment_id")).isEqualTo(approved.at("id"));
        assertThat(values(download(file.at("id")), "IBAN")).containsExactly(OURS, NORD);
    }

    @Test
    void anInvoiceGivesItsReferenceAndItsDueDateButNeverItsAccount() {
        String due = LocalDate.ofInstant(service.clock.instant(), ZoneOffset.UTC)
                .plusDays(20)
                .toString();
        putSupplier("acme", "Acme GmbH", NORD);
        String invoice = SampleInvoices.PRINTED.replace("2026-04-01", due) + "\nReference RF18 5390 0754 7034 EUR";
        Response asked = billing.post("/payments", Json.write(Map.of("document", Map.of("text", invoice))));

        assertThat(asked.choices())
                .startsWith("charge 119.00 EUR acme", "charge 119.00 EUR acme " + due + "T09:00:00Z");
        assertThat(asked.at("choices/0/customer")).isNull();
        Response scheduled = billing.choose(asked, 1);
        assertThat(scheduled.at("status") + " " + scheduled.at("remittance")).isEqualTo("scheduled RF18539007547034");
        assertThat(oncall.get("/bank/queue").at("count")).isEqualTo("0");

        service.pass(Duration.between(service.clock.instant(), Instant.parse(due + "T09:00:00Z")));
        assertThat(state(scheduled)).isEqualTo("pending queued");

        String forged = SampleInvoices.PRINTED.replace("A-7", "A-8").replace(SampleInvoices.IBAN, SUD);
        Response held =
                billing.choose(billing.post("/payments", Json.write(Map.of("document", Map.of("text", forged)))), 0);
        assertThat(held.brakes()).contains("policy:bank_account escalate");
        assertThat(held.at("destination")).isEqualTo(NORD);
    }

    @Test
    void aQueuedPaymentCanBeWithdrawnAndAnExportedOneCannot() {
        Response first = order("nord", "5", "1");
        assertThat(billing.post("/runs/" + first.at("run_id") + "/cancel", "").at("cause"))
                .isEqualTo("withdrawn");
        Response again = order("nord", "5", "1");
        export();

        assertThat(billing.post("/runs/" + again.at("run_id") + "/cancel", "").summary())
                .isEqualTo("409 wrong_state unknown");
        assertThat(oncall.post("/payments/" + again.at("id") + "/reject", "").status())
                .isEqualTo(409);
    }

    @Test
    void racingExportsAndWithdrawalsPutEachPaymentInOneFileOrInNone() {
        List<Response> payments = IntStream.range(0, 12)
                .mapToObj(number -> order("nord", "1" + number, "A" + number))
                .toList();

        Race.of(
                12,
                runner -> runner % 2 == 0
                        ? oncall.post("/bank/files", "")
                        : billing.post("/runs/" + payments.get(runner).at("run_id") + "/cancel", ""));

        assertThat(each(oncall.get("/bank/files"), "id").stream()
                        .flatMap(id -> values(download(id), "EndToEndId").stream()))
                .containsExactlyInAnyOrderElementsOf(payments.stream()
                        .filter(payment -> !state(payment).startsWith("cancelled"))
                        .map(payment -> payment.at("id").replace('_', '-'))
                        .toList());
    }

    @Test
    void silenceRaisesAnAlertAfterSomeBusinessDaysAndEndsNothing() {
        Response payment = order("nord", "5", "1");
        export();

        service.pass(Duration.ofDays(3));
        assertThat(state(payment)).isEqualTo("pending exported");
        service.pass(Duration.ofDays(400));

        assertThat(state(payment)).isEqualTo("pending exported not_booked");
        assertThat(events("payment.flagged")).hasSize(1);
        assertThat(resolve(payment, "pending").at("flagged")).isEqualTo("false");
        assertThat(order("nord", "5", "1").at("code")).isEqualTo("duplicate_invoice");
    }

    @Test
    void aFileThatWasNotSentIsWithdrawnWithAReason() {
        Response payment = order("nord", "5", "1");
        String first = export();
        String bytes = download(first);

        assertThat(oncall.post("/bank/files/" + first + "/withdraw", "{}").at("detail"))
                .contains("reason");
        assertThat(withdraw(first).at("withdrawal/by")).isEqualTo("oncall");
        assertThat(state(payment)).isEqualTo("pending queued");
        String second = export();
        withdraw(first);

        assertThat(now(payment).at("bank_file")).isEqualTo(second);
        assertThat(download(first)).isEqualTo(bytes);
        report(status(second, "<GrpSts>ACTC</GrpSts>", ""));
        assertThat(withdraw(second).at("detail")).contains("The bank has this file");
    }

    @Test
    void aFileIsRefusedIfTheQueueIsNotWhatWasShown() {
        order("nord", "5", "1");
        String shown = json("{'state_token': '%s'}", oncall.get("/bank/queue").at("state_token"));
        order("sud", "6", "1");

        assertThat(oncall.post("/bank/files", shown).at("detail")).contains("has changed since");
        assertThat(oncall.get("/bank/queue").at("total")).isEqualTo("11.00");
    }

    @Test
    void suspendingACallerTakesItsPaymentsOutOfTheQueue() {
        putBudget("euros", "'currency': 'EUR', 'window': 'total', 'max_amount': 5");
        Response payment = order("nord", "5", "1");

        suspend("billing");
        oncall.post("/callers/billing/reinstate", json("{'reason': 'Mended.'}"));

        assertThat(oncall.post("/bank/files", "").status()).isEqualTo(409);
        assertThat(approve(finance, payment).at("provider_status")).isEqualTo("queued");
        assertThat(order("nord", "1", "2").brakes()).containsExactly("budget:euros stop");
    }

    @Test
    void anOutageOfTheProviderDoesNotStopBankPayments() {
        Response held = order("nord", "2000", "1");
        Response scheduled = pay(
                billing,
                "'amount': 7, 'currency': 'EUR', 'payee': 'sud', 'pay_at': '%s'",
                service.clock.instant().plusSeconds(60));
        service.bean(CircuitRegistry.class)
                .named(CircuitSnapshot.PAYMENT_SERVICE)
                .forceOpen(Samples.OPERATOR);

        approve(finance, held);
        service.pass(Duration.ofMinutes(2));

        assertThat(Stream.of(held, scheduled, order("nord", "5", "2"), billing.say("Pay Sud SARL €9"))
                        .map(this::state))
                .containsOnly("pending queued");
        assertThat(pay(billing, "'amount': 5, 'payee': 'acme'").at("code")).isEqualTo("circuit_open");
    }

    @Test
    void aWorkflowDoesNotPayAReturnedStepAgain() {
        String id = billing.post(
                        "/workflows", json("{'steps': [{'id': 'a', 'amount': 5, 'currency': 'EUR', 'payee': 'nord'}]}"))
                .at("id");
        service.bean(WorkflowRunner.class).runOnce();
        export();

        report(statement(OURS, returned(oncall.get("/payments").at("data/0/id"), "5.00")));
        for (int pass = 0; pass < 3; pass++) {
            service.pass(Duration.ofMinutes(10));
            service.bean(WorkflowRunner.class).runOnce();
        }

        assertThat(billing.get("/workflows/" + id).at("status")).isEqualTo("failed");
        assertThat(each(oncall.get("/payments"), "status")).containsExactly("failed");
    }
}
