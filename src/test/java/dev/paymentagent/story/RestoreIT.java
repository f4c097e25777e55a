package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The manual's steps on Stripe's books: restore, start, review, release. {@link CrashAndRestoreIT} has real crashes. */
class RestoreIT extends AbstractStripeTest {

    private static final String TWO_STEPS = """
            {"steps": [{"id": "a", "amount": "3"}, {"id": "b", "amount": "4", "after": ["a"]}]}""";

    private static final String WAITING = "{\"amount\": \"50\", \"wait_up_to\": \"PT1H\"}";

    @TempDir
    Path backups;

    /** The payments of earlier tests were taken out of the ledger, and must not look lost. */
    @BeforeEach
    void markTheLedgerComplete() {
        service.pass(Duration.ZERO);
    }

    @Test
    void retriesAreKeptOutAndThenAnsweredFromWhatWasImported() {
        boss.put("/payees/acme", "{\"name\": \"Acme\", \"account\": \"acct_acme\"}");
        String invoice = Json.write(
                Map.of("amount", "70", "payee", "acme", "reference", "order 4821", "invoice_number", "INV-9"));
        backUp();
        Response paid = shop.key("invoice").post("/payments", invoice);
        Response refunded = refund(shop.key("refund"), paid, "30");

        restore();
        Response keptOut = shop.key("invoice").post("/payments", invoice);
        assertThat(keptOut.summary()).isEqualTo("503 restoring unknown");
        assertThat(keptOut.at("retryable") + " " + keptOut.header("Retry-After"))
                .isEqualTo("true 5");
        assertThat(now(paid).status()).isEqualTo(503);
        assertThat(boss.get("/restore").at("report/imported")).isEqualTo("2");
        for (String filter : List.of("reference=order%204821", "invoice_number=INV-9", "q=4821")) {
            assertThat(boss.get("/payments?kind=charge&" + filter).at("data/0/id"))
                    .as(filter)
                    .isEqualTo(idOf(paid));
        }

        release();
        assertThat(idOf(shop.key("invoice").post("/payments", invoice))).isEqualTo(idOf(paid));
        assertThat(idOf(refund(shop.key("refund"), paid, "30"))).isEqualTo(idOf(refunded));
        assertThat(now(paid).at("reference") + ", " + now(paid).at("invoice_number"))
                .isEqualTo("order 4821, INV-9");
        assertThat(withNewKey().post("/payments", invoice).status()).isEqualTo(409);
        assertThat(charged()).containsExactly(7000L);
        assertThat(refunded()).containsExactly(3000L);

        service.restart();
        connect();
        assertThat(boss.get("/restore").at("held")).isEqualTo("false");
    }

    @Test
    void theProviderShowsARestoreThatLeftNoLocalSignEvenIfItIsDownAtFirst() {
        backUp();
        shop.key("paid").pay("50");
        stripe.stopListening();

        restoreWithNoLocalSign();
        assertThat(boss.get("/restore").at("held") + " " + boss.get("/restore").at("waiting_for_provider"))
                .isEqualTo("false true");
        assertThat(shop.key("paid").pay("50").status()).isEqualTo(503);
        clock.advance(Duration.ofSeconds(1));
        Response retry = shop.key("paid").post("/payments", WAITING);
        Response repeat = shop.key("another").post("/payments", WAITING);
        assertThat(List.of(retry, repeat)).map(Response::summary).containsOnly("202 scheduled no");
        stripe.heal();
        work();

        assertThat(boss.get("/restore").at("held")).isEqualTo("true");
        release();
        work();
        assertThat(shop.key("paid").pay("50").summary()).isEqualTo("201 succeeded yes");
        assertThat(now(retry).at("cause")).isEqualTo("already_paid");
        assertThat(now(retry).at("message")).contains("Do not pay another way");
        assertThat(now(repeat).at("status")).isEqualTo("awaiting_approval");
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    void aKeyIsNotCalledUnpaidBeforeTheProviderHasBeenAsked() {
        String soon =
                Json.write(Map.of("amount", "40", "pay_at", clock.instant().plusSeconds(60)));
        Response asked = shop.key("asked").post("/payments", "{\"instruction\": \"Pay $12 or $13\"}");
        backUp();
        shop.key("soon").post("/payments", soon);
        shop.key("paid").post("/payments", WAITING);
        assertThat(shop.answer(asked, "$12").summary()).isEqualTo("201 succeeded yes");
        passHours(2);
        work();
        assertThat(charged()).containsExactlyInAnyOrder(4000L, 5000L, 1200L);
        stripe.stopListening();

        restoreWithNoLocalSign();
        String unclear = "{\"instruction\": \"Pay $50 or $60\", \"wait_up_to\": \"PT1H\"}";
        Response timeHasPassed = shop.key("soon").post("/payments", soon);
        Response question = shop.key("paid").post("/payments", unclear);
        Response lateAnswer = shop.answer(asked, "$12");

        assertThat(List.of(timeHasPassed, question, lateAnswer))
                .map(reply -> reply.status() + " " + reply.at("charged") + " " + reply.at("retryable"))
                .containsExactly("503 unknown true", "503 unknown true", "503 unknown true");

        stripe.heal();
        work();
        release();
        assertThat(shop.key("soon").post("/payments", soon).summary()).isEqualTo("201 succeeded yes");
        assertThat(shop.answer(asked, "$12").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).hasSize(3);
    }

    @Test
    void theHoldIsNotReleasedBeforeTheImport() {
        backUp();
        shop.key("paid").pay("50");
        stripe.stopListening();

        restore();

        assertThat(boss.post("/restore/release", "").at("code")).isEqualTo("restoring");
        assertThat(boss.get("/restore").at("held")).isEqualTo("true");
    }

    @Test
    void aChargeThatWasPreparedHoursBeforeTheBackupAndPaidAfterItIsFound() {
        stripe.always(Fault.rateLimited(), Endpoint.CONFIRM);
        Response waiting = withNewKey().post("/payments", "{\"amount\": \"50\", \"wait_up_to\": \"PT12H\"}");
        passHours(5);
        backUp();
        stripe.heal();
        work();
        assertThat(charged()).containsExactly(5000L);

        restoreWithNoLocalSign();

        assertThat(boss.get("/restore").at("held")).isEqualTo("true");
        assertThat(boss.get("/payments/" + idOf(waiting)).summary()).isEqualTo("200 succeeded yes");
    }

    @Test
    void aBackupThatWasTakenDuringAHoldImportsAgain(@TempDir Path second) throws IOException {
        backUp();
        shop.key("first").pay("10");
        restore();
        service.backUpTo(second.resolve("payments.db"));
        release();
        shop.key("second").pay("20");

        startOwnService("payments.data-dir=" + second);

        assertThat(boss.post("/restore/release", "").at("report/imported")).isEqualTo("2");
        assertThat(shop.key("second").pay("20").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly(1000L, 2000L);
    }

    @Test
    void aFolderThatHasLostItsDatabaseDoesNotStart() throws IOException {
        Files.copy(service.folder().resolve("payments.db.location"), backups.resolve("payments.db.location"));

        for (int start = 0; start < 2; start++) {
            assertThatThrownBy(this::restore).hasStackTraceContaining("this folder has held a ledger");
        }
    }

    @Test
    void aReferenceThatWasPaidAgainAfterALostDisputeStaysPaid() {
        Response lost = payInvoice(withNewKey(), "110");
        backUp();
        deliver(stripe.event("charge.dispute.closed", stripe.dispute(lost.at("provider_id"), "lost")));
        work();
        payInvoice(withNewKey(), "111");

        restore();
        service.bean(ScheduledComparison.class).runOnce();
        work();
        release();

        assertThat(now(lost).at("dispute/status")).isEqualTo("lost");
        assertThat(payInvoice(withNewKey(), "112").summary()).isEqualTo("409 duplicate_reference no");
        assertThat(charged()).containsExactly(11_000L, 11_100L);
    }

    @Test
    void aLostWorkflowThatWasRolledBackPaysNothingIfItIsSentAgain() {
        backUp();
        String body = TWO_STEPS.replace(
                "\"4\"", "\"4\", \"pay_at\": \"" + clock.instant().plusSeconds(3600) + "\"");
        String workflow =
                "/workflows/" + shop.key("flow").post("/workflows", body).at("id");
        work();
        shop.post(workflow + "/cancel", "");
        shop.post(workflow + "/rollback", "");

        restore();
        release();
        Response again = shop.key("flow").post("/workflows", body);
        work();
        passHours(2);

        assertThat(again.at("status") + " " + again.at("rolled_back")).isEqualTo("cancelled true");
        assertThat(charged()).containsExactly(300L);
        assertThat(refunded()).containsExactly(300L);
    }

    @Test
    void stagingOnTheSameAccountIsNoRestore() {
        startOwnService();
        TestService production = service;
        shop.key("real").pay("20");

        startOwnService();
        shop.key("another").pay("40");

        production.restart();

        assertThat(production.client().as("boss-key").get("/restore").at("held"))
                .isEqualTo("false");
        assertThat(production.client().as("shop-key").key("next").pay("50").summary())
                .isEqualTo("201 succeeded yes");
    }

    @Test
    void anOperatorCancelsAgainWhatWasCancelledAfterTheBackup() {
        String workflow =
                "/workflows/" + withNewKey().post("/workflows", TWO_STEPS).at("id");
        Response scheduled = withNewKey()
                .post(
                        "/payments",
                        Json.write(
                                Map.of("amount", "40", "pay_at", clock.instant().plusSeconds(60))));
        assertThat(boss.post(workflow + "/cancel", "").status()).isEqualTo(403);
        backUp();

        restore();
        work();
        assertThat(boss.post(workflow + "/cancel", "").at("status")).isEqualTo("cancelled");
        assertThat(boss.post("/runs/" + scheduled.at("run_id") + "/cancel", "").at("status"))
                .isEqualTo("cancelled");
        release();
        work();

        assertThat(charged()).isEmpty();
    }

    @Test
    void stepsThatWerePaidAfterTheBackupBelongToTheirWorkflowAgain() {
        String workflow =
                "/workflows/" + withNewKey().post("/workflows", TWO_STEPS).at("id");
        backUp();
        work();

        restore();
        assertThat(boss.get(workflow).summary()).isEqualTo("200 succeeded yes");
        release();
        work();

        assertThat(shop.post(workflow + "/rollback", "").at("rolled_back")).isEqualTo("true");
        assertThat(charged()).containsExactly(300L, 400L);
        assertThat(refunded()).containsExactly(400L, 300L);
    }

    @Test
    void aChargeThatWasAdoptedAndRefundedAfterTheBackupComesBack() {
        String intent = stripe.chargeElsewhere(5000, Map.of());
        passHours(2);
        backUp();
        Response adopted = boss.post("/payments/adopt", Json.write(Map.of("provider_id", intent, "caller", "shop")));
        Response refunded = refund(shop.key("refund"), adopted, "20");

        restore();
        assertThat(boss.get("/restore").at("report/unresolved")).isEqualTo("0");
        release();

        assertThat(idOf(refund(shop.key("refund"), adopted, "20"))).isEqualTo(idOf(refunded));
        assertThat(now(adopted).at("refunded")).isEqualTo("20.00");
        assertThat(refunded()).containsExactly(2000L);
    }

    @Test
    void aPaymentIsReportedInTheMonthWhenItWasPaid() {
        backUp();
        Response ordered = withNewKey()
                .post(
                        "/payments",
                        Json.write(
                                Map.of("amount", "40", "pay_at", clock.instant().plus(Duration.ofDays(35)))));
        service.pass(Duration.ofDays(35));
        LocalDate paidOn = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);

        restore();

        String period = "settled_from=" + paidOn.withDayOfMonth(1) + "&settled_to=" + paidOn.plusDays(1);
        assertThat(boss.get("/payments?" + period).at("data/0/id")).isEqualTo(idOf(ordered));
        assertThat(boss.get("/reports/totals?" + period).at("data/0/charged")).isEqualTo("40.00");
    }

    private void backUp() {
        service.backUpTo(backups.resolve("payments.db"));
    }

    private void restore() {
        startOwnService("payments.data-dir=" + backups);
        service.pass(Duration.ZERO);
    }

    /** As after a snapshot of the whole disk has been put back. */
    private void restoreWithNoLocalSign() {
        JdbcClient.create(new DriverManagerDataSource("jdbc:sqlite:" + backups.resolve("payments.db")))
                .sql("update installation set location = null")
                .update();
        restore();
    }

    private void release() {
        assertThat(boss.post("/restore/release", "").at("held")).isEqualTo("false");
    }

    private void work() {
        for (int turn = 0; turn < 4; turn++) {
            service.pass(Duration.ofMinutes(2));
            service.bean(WorkflowRunner.class).runOnce();
        }
    }
}
