package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.reconciliation.BooksComparison;
import dev.paymentagent.reconciliation.BooksReport;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A backup holds a payment that later ended unpaid, and whose key or reference then went to one that was paid. */
class StaleBackupIT extends AbstractStripeTest {

    private Path backup;

    @BeforeEach
    void chooseBackupFile() throws IOException {
        backup = Files.createTempDirectory(service.folder(), "backup").resolve("payments.db");
    }

    @Test
    void aHeldPaymentCannotBeApprovedOnceItsReferenceIsPaid() throws IOException {
        Response held = payInvoice(withNewKey(), "401");
        backUp();
        boss.post("/payments/" + idOf(held) + "/reject", "");
        Response paid = payInvoice(withNewKey(), "70");

        assertThat(restoreAndImport()).singleElement().matches(BooksReport.Discrepancy::repaired);

        assertThat(boss.post("/payments/" + idOf(held) + "/approve", "").summary())
                .isEqualTo("409 wrong_state no");
        assertThat(idOf(payInvoice(withNewKey(), "70"))).isEqualTo(idOf(paid));
        assertThat(charged()).containsExactly(7000L);
    }

    @Test
    void aKeyAnswersForTheRetryThatWasPaid() throws IOException {
        stripe.next(Endpoint.CREATE, backUpThen(Fault.unavailable()));
        Response failed = shop.key("retried").pay("50");
        Response paid = shop.key("retried").pay("50");

        assertThat(restoreAndImport())
                .singleElement()
                .matches(difference ->
                        !difference.repaired() && difference.repair().contains(idOf(failed)));
        passHours(1);

        Response again = shop.key("retried").pay("50");
        assertThat(again.summary()).isEqualTo("201 succeeded yes");
        assertThat(idOf(again)).isEqualTo(idOf(paid));
        assertThat(now(failed).summary()).isEqualTo("200 failed no");
        assertThat(charged()).containsExactly(5000L);
    }

    @Test
    void aRefundIsNotSentAgainOnceItsRetryIsPaid() throws IOException {
        Response charge = withNewKey().pay("100");
        stripe.next(Endpoint.REFUND, backUpThen(Fault.unauthorized()));
        Response failed = refund(shop.key("refund"), charge, "30");
        assertThat(refund(shop.key("refund"), charge, "30").summary()).isEqualTo("201 succeeded yes");

        restoreAndImport();
        passHours(2);

        assertThat(refunded()).containsExactly(3000L);
        assertThat(now(failed).at("flagged")).isEqualTo("true");
    }

    @Test
    void aRefundThatWasReportedAsFailedIsNotSentAgain() throws IOException {
        Response charge = withNewKey().pay("100");
        stripe.next(Endpoint.REFUND, backUpThen(Fault.unauthorized()));
        Response failed = refund(shop.key("refund"), charge, "30");
        assertThat(failed.at("charged")).isEqualTo("no");

        restore();
        service.bean(RestoreService.class).release(Samples.OPERATOR);
        passHours(2);

        assertThat(refunded()).isEmpty();
        assertThat(now(failed).at("flag_reason")).isEqualTo("no_answer");
    }

    @Test
    void aWaitingPaymentThatWasUnderWayAndThenWithdrawnIsNotSent() throws IOException {
        stripe.next(Endpoint.CREATE, backUpThen(Fault.unavailable()));
        Response waiting = withNewKey().post("/payments", "{\"amount\": 50, \"wait_up_to\": \"PT3H\"}");
        assertThat(shop.post("/runs/" + waiting.at("run_id") + "/cancel", "").at("status"))
                .isEqualTo("cancelled");

        restore();
        service.bean(RestoreService.class).release(Samples.OPERATOR);
        passHours(2);

        assertThat(charged()).isEmpty();
        assertThat(now(waiting).summary()).isEqualTo("200 failed no");
    }

    @Test
    void aWaitingPaymentThatWasRefusedAndThenPaidUnderAnotherKeyNeedsApproval() throws IOException {
        stripe.next(Endpoint.CREATE, Fault.unavailable());
        Response waiting = withNewKey().post("/payments", "{\"amount\": 22, \"wait_up_to\": \"PT12H\"}");
        backUp();
        stripe.next(Endpoint.CREATE, Fault.invalidRequest());
        passHours(1);
        assertThat(now(waiting).summary()).isEqualTo("200 declined no");
        withNewKey().pay("22");

        restore();
        service.bean(RestoreService.class).release(Samples.OPERATOR);
        passHours(1);

        assertThat(charged()).containsExactly(2200L);
        assertThat(now(waiting).summary()).isEqualTo("200 awaiting_approval no");
        assertThat(boss.post("/payments/" + idOf(waiting) + "/approve", "").at("status"))
                .isEqualTo("succeeded");
    }

    @Test
    void aWaitingPaymentsPreparedChargeIsCancelledSinceItsConfirmMayBeOnItsWay() throws IOException {
        stripe.next(Endpoint.CONFIRM, Fault.unauthorized());
        Response waiting = withNewKey().post("/payments", "{\"amount\": 22, \"wait_up_to\": \"PT12H\"}");
        assertThat(waiting.summary()).isEqualTo("202 scheduled no");
        backUp();

        restore();
        service.bean(RestoreService.class).release(Samples.OPERATOR);

        assertThat(stripe.intents()).last().extracting(FakeObject::status).isEqualTo("canceled");
        assertThat(now(waiting).at("cause")).isEqualTo("ended_after_backup");
    }

    @Test
    void aRefundThatWasNeverSentCannotBeResolvedAsPaid() throws IOException {
        Response charge = withNewKey().pay("100");
        // The refunds are listed once before the decision, and again before the refund is sent.
        stripe.next(Endpoint.LIST_REFUNDS, Fault.none());
        stripe.next(Endpoint.LIST_REFUNDS, backUpThen(Fault.unavailable()));
        Response failed = refund(shop.key("refund"), charge, "30");
        restore();
        service.bean(RestoreService.class).release(Samples.OPERATOR);
        stripe.next(Endpoint.LIST_REFUNDS, Fault.unavailable());

        Response resolved = boss.post(
                "/payments/" + idOf(failed) + "/resolve", "{\"status\": \"succeeded\", \"reason\": \"A guess.\"}");

        assertThat(resolved.at("detail")).startsWith("It was never sent");
        assertThat(now(failed).summary()).isEqualTo("200 pending unknown");
        assertThat(refunded()).isEmpty();
    }

    @Test
    void anInterruptedStepThatWasLaterPaidIsNotPaidAgain() throws IOException {
        stripe.next(Endpoint.CREATE, backUpThen(Fault.unavailable()));
        String workflow = withNewKey()
                .post("/workflows", "{\"steps\": [{\"id\": \"a\", \"amount\": \"5\"}]}")
                .at("id");
        service.bean(WorkflowRunner.class).runOnce();
        // The first restore stands for a crash at the moment of the backup.
        restoreAndImport();
        assertThat(runToItsEnd(workflow).summary()).isEqualTo("200 succeeded yes");

        restoreAndImport();

        assertThat(runToItsEnd(workflow).summary()).isEqualTo("200 succeeded yes");
        assertThat(charged()).containsExactly(500L);
    }

    private Response runToItsEnd(String workflow) {
        for (int turn = 0; turn < 5; turn++) {
            service.pass(Duration.ofMinutes(2));
            service.bean(WorkflowRunner.class).runOnce();
        }
        return shop.get("/workflows/" + workflow);
    }

    private Fault backUpThen(Fault fault) {
        return call -> {
            backUp();
            return fault.apply(call);
        };
    }

    private void backUp() {
        service.backUpTo(backup);
    }

    private void restore() throws IOException {
        Path restored = Files.createTempDirectory(service.folder(), "restored");
        Files.copy(backup, restored.resolve("payments.db"));
        startOwnService("payments.data-dir=" + restored);
    }

    private List<BooksReport.Discrepancy> restoreAndImport() throws IOException {
        restore();
        service.bean(RestoreHold.class).release(Samples.OPERATOR);
        Duration day = Duration.ofDays(1);
        return service.bean(BooksComparison.class)
                .compare(clock.instant().minus(day), clock.instant().plus(day), BooksComparison.Mode.IMPORT)
                .differences();
    }
}
