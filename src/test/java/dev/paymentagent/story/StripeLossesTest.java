package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.reconciliation.ProviderSweep;
import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.testing.Response;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who has the money after a lost dispute, a failed refund or a partial capture. */
class StripeLossesTest extends AbstractStripeTest {

    private static final String TO_ACME = "{\"amount\": \"100\", \"payee\": \"acme\", \"invoice_number\": \"INV-1\"}";

    @BeforeEach
    void addAPayee() {
        boss.put("/payees/acme", "{\"name\": \"Acme\", \"account\": \"acct_acme\"}");
    }

    @ParameterizedTest
    @CsvSource({"10000, 100.00, 2", "4000, 40.00, 1"})
    void aReferenceIsFreedOnlyIfAllOfItsChargeWasLost(long lostCents, String disputed, int charges) {
        Response charge = payInvoice(withNewKey(), "100");

        dispute(charge, "lost", lostCents);
        payInvoice(withNewKey(), "100");

        assertThat(now(charge).at("disputed")).isEqualTo(disputed);
        assertThat(charged()).hasSize(charges);
    }

    @Test
    void anInvoiceStaysPaidIfItsPayeeKeptTheMoney() {
        dispute(withNewKey().post("/payments", TO_ACME), "lost", 10_000);

        assertThat(withNewKey().post("/payments", TO_ACME).summary()).isEqualTo("409 duplicate_invoice no");
        assertThat(charged()).containsExactly(10_000L);
    }

    @Test
    void aPreventedDisputeThatTookMoneyLeavesOnlyTheRestToRefund() {
        Response charge = withNewKey().pay("100");

        dispute(charge, "prevented", 6000);

        assertThat(now(charge).at("disputed")).isEqualTo("60.00");
        assertThat(refund(withNewKey(), charge, "41").status()).isEqualTo(403);
        assertThat(refunded()).isEmpty();
    }

    @Test
    void aRefundThatMeetsAnUnknownDisputeRecordsItAndRaisesNoAlert() {
        Response charge = withNewKey().pay("100");
        Counter rejections = service.bean(MeterRegistry.class)
                .get("payments.provider.errors")
                .counter();
        double before = rejections.count();
        stripe.dispute(charge.at("provider_id"));

        assertThat(refund(withNewKey(), charge, "10").at("charged")).isEqualTo("no");
        service.pass(Duration.ofSeconds(1));

        assertThat(now(charge).at("dispute/status")).isEqualTo("needs_response");
        assertThat(rejections.count()).isEqualTo(before);
    }

    @Test
    void aTransferIsNotReversedAgainAfterItsRefundFailed() {
        Response charge = withNewKey().post("/payments", TO_ACME);
        Response failed = refund(withNewKey(), charge, "30");
        stripe.fail(failed.at("provider_id"), "expired_or_canceled_card");
        deliver(stripe.event("refund.failed", failed.at("provider_id")));
        passHours(1);

        assertThat(now(failed).at("message")).contains("the payee is owed it");
        assertThat(now(failed).at("flag_reason")).isEqualTo("payee_owed");
        assertThat(refund(withNewKey(), charge, "50").at("detail"))
                .contains("already taken 30.00 USD back from the payee");
        assertThat(refund(withNewKey(), charge, "30").summary()).isEqualTo("201 succeeded yes");
        assertThat(refund(withNewKey(), charge, "20").summary()).isEqualTo("201 succeeded yes");
        assertThat(refunds())
                .map(refund -> refund.amount() + " " + refund.origin().params().containsKey("reverse_transfer"))
                .containsExactly("3000 true", "3000 false", "2000 true");
    }

    @Test
    void thePartThatWasNeverCapturedIsNotARefund() {
        String intent = stripe.chargeElsewhere(10_000, Map.of("amount_to_capture", "6000"));
        stripe.releaseUncaptured(intent, 4000);
        stripe.refundInDashboard(intent, 1000);

        Response adopted = boss.post("/payments/adopt", Json.write(Map.of("provider_id", intent, "caller", "shop")));

        assertThat(adopted.at("amount") + " less " + adopted.at("refunded")).isEqualTo("60.00 less 10.00");
        assertThat(refund(withNewKey(), adopted, "50").summary()).isEqualTo("201 succeeded yes");
    }

    @Test
    void aTrueRefundThatEqualsTheUncapturedPartIsStillARefund() {
        String intent = stripe.chargeElsewhere(10_000, Map.of("amount_to_capture", "6000"));
        stripe.refundInDashboard(intent, 4000);

        Response adopted = boss.post("/payments/adopt", Json.write(Map.of("provider_id", intent, "caller", "shop")));

        assertThat(adopted.at("refunded")).isEqualTo("40.00");
    }

    @Test
    void anIdleDayWithAnOpenDisputeTakesFewReads() {
        dispute(withNewKey().pay("100"), "needs_response", 10_000);
        int before = sent().size();

        for (int quarter = 0; quarter < 24 * 4; quarter++) {
            service.pass(Duration.ofMinutes(15));
            service.bean(ProviderSweep.class).runOnce();
            service.bean(ScheduledComparison.class).runOnce();
        }

        // Stripe allows at least 10,000 reads a month, which is 322 a day.
        assertThat(sent().size() - before).isBetween(24, 64);
    }

    private void dispute(Response charge, String status, long cents) {
        deliver(stripe.event("charge.dispute.updated", stripe.dispute(charge.at("provider_id"), status, cents)));
        service.pass(Duration.ofSeconds(1));
    }
}
