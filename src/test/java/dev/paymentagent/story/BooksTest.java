package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.reconciliation.BooksComparison;
import dev.paymentagent.reconciliation.BooksReport;
import dev.paymentagent.reconciliation.ReconciliationGauges;
import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.testing.Response;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The service compares its books with the provider's by itself. The sandbox acts out what the provider does. */
class BooksTest extends AbstractControlsTest {

    @Test
    void theBooksAreComparedEachDayAndWhatAWebhookMissedIsRecorded() {
        Response refunded = billing.pay("100");
        Response disputed = billing.pay("50");
        assertThat(oncall.get("/reconciliation").at("status")).isEqualTo("not_compared");
        oncall.post(sandboxCharge(refunded) + "/refunds", json("{'amount': 30, 'webhook': false}"));
        oncall.put(sandboxCharge(disputed) + "/dispute", json("{'status': 'lost', 'webhook': false}"));
        assertThat(report().differences())
                .extracting(BooksReport.Discrepancy::problem)
                .containsExactly(BooksReport.Problem.OUTSIDE_REFUND, BooksReport.Problem.DISPUTE_DIFFERS);

        compareAfter(Duration.ZERO);
        Response first = compareAfter(Duration.ofMinutes(10));

        assertThat(first.at("status") + " " + first.at("last/repaired")).isEqualTo("agree 2");
        assertThat(now(refunded).at("refunded") + " " + now(disputed).at("disputed"))
                .isEqualTo("30.00 50.00");
        assertThat(report().differences()).isEmpty();
        assertThat(compareAfter(Duration.ofHours(23)).body()).isEqualTo(first.body());
        assertThat(compareAfter(Duration.ofHours(1)).at("last/repaired")).isEqualTo("0");
    }

    @Test
    void aDifferenceRaisesAnEventAndAGauge() {
        Response lost = billing.pay("100");
        change("delete from payments where id = ?", lost.at("id"));

        Response result = compareNow();

        assertThat(List.of("status", "last/differences/0/problem", "last/differences/0/payment_id"))
                .map(result::at)
                .containsExactly("differ", "missing_here", lost.at("id"));
        assertThat(events("books.differ")).hasSize(1);
        assertThat(gauge("payments.books.differences")).isEqualTo(1);
        assertThat(billing.get("/reconciliation").status()).isEqualTo(403);
    }

    @Test
    void aRefundThatFailsAMonthLaterIsCorrected() {
        Response charge = billing.pay("100");
        Response refund = refund(billing, charge, "40");
        service.clock.advance(Duration.ofDays(30));
        change("update sandbox_entries set state = 'closed' where id = ?", refund.at("provider_id"));

        assertThat(compareNow().at("last/differences/0/repaired")).isEqualTo("true");
        assertThat(now(refund).at("status") + " " + now(refund).at("flagged")).isEqualTo("failed true");
        assertThat(now(charge).at("refunded")).isEqualTo("0.00");
    }

    @Test
    void neitherAnOutageNorAPaymentUnderWayIsADifference() {
        service.sandbox().switchTo(SandboxMode.LOSE_REPLY);
        billing.pay("5");
        service.sandbox().switchTo(SandboxMode.PROCESSING);
        billing.pay("6");
        assertThat(compareNow().at("status")).isEqualTo("agree");

        service.sandbox().switchTo(SandboxMode.DOWN);
        Response failed = compareNow();

        assertThat(failed.at("status")).isEqualTo("agree");
        assertThat(failed.at("failed_at")).isNotNull();
        assertThat(gauge("payments.books.comparison.failing")).isEqualTo(1);
        assertThat(events("books.differ")).isEmpty();
    }

    @Test
    void aDisputeSendsOneEventWhenItOpensAndOneWhenItEnds() {
        Response charge = billing.pay("100");

        for (String status : List.of("needs_response", "needs_response", "under_review", "won", "won")) {
            oncall.put(sandboxCharge(charge) + "/dispute", json("{'status': '%s', 'reason': 'duplicate'}", status));
            service.pass(Duration.ofSeconds(1));
        }

        assertThat(events("payment.dispute"))
                .extracting(event -> event.path("type").asString() + " "
                        + event.at("/data/dispute/status").asString())
                .containsExactly("payment.dispute_opened needs_response", "payment.dispute_closed won");
        assertThat(oncall.post(
                                "/payments/" + charge.at("id") + "/resolve",
                                json("{'status': 'succeeded', 'reason': 'Won.'}"))
                        .at("flagged"))
                .isEqualTo("false");
    }

    @Test
    void theSandboxActsOutASlowDebitAndAnOlderCharge() {
        oncall.put("/sandbox", json("{'mode': 'processing'}"));
        Response debit = billing.pay("5");
        service.pass(Duration.ofDays(1));
        assertThat(now(debit).at("provider_status")).isEqualTo("processing");
        oncall.put("/sandbox", json("{'mode': 'up'}"));
        service.pass(Duration.ofHours(1));
        assertThat(now(debit).at("status")).isEqualTo("succeeded");

        String older = oncall.post("/sandbox/charges", json("{'amount': 80}")).at("provider_id");
        Response adopted = oncall.post("/payments/adopt", json("{'provider_id': '%s', 'caller': 'billing'}", older));

        assertThat(refund(billing, adopted, "80").status()).isEqualTo(201);
        assertThat(report().differences()).isEmpty();
    }

    private static String sandboxCharge(Response charge) {
        return "/sandbox/charges/" + charge.at("provider_id");
    }

    private BooksReport report() {
        return service.bean(BooksComparison.class)
                .compare(Instant.EPOCH, service.clock.instant().plusSeconds(1), BooksComparison.Mode.REPORT);
    }

    private Response compareNow() {
        assertThat(oncall.post("/reconciliation", "").status()).isEqualTo(202);
        return compareAfter(Duration.ZERO);
    }

    private Response compareAfter(Duration time) {
        service.clock.advance(time);
        service.bean(ScheduledComparison.class).runOnce();
        return oncall.get("/reconciliation");
    }

    private void change(String sql, String id) {
        service.bean(Transactions.class)
                .run(() -> service.bean(JdbcClient.class).sql(sql).param(id).update());
    }

    private double gauge(String name) {
        service.bean(ReconciliationGauges.class).runOnce();
        return service.bean(MeterRegistry.class).get(name).gauge().value();
    }
}
