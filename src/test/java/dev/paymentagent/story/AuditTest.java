package dev.paymentagent.story;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class AuditTest extends AbstractControlsTest {

    @Test
    void everyChangeAndDecisionIsRecordedWithWhoAndWhy() {
        admin.put("/callers/agent?reason=New+team", json("{" + USD_LIMITS + "}"));
        String key = admin.post("/callers/agent/keys", "").at("id");
        delete(admin, "/callers/agent/keys/" + key + "?reason=Leaked");
        suspend("agent");
        delete(admin, "/callers/agent");
        putBudget("cap", "'window': 'day', 'max_count': 50");
        oncall.put("/tools/refund_payment?reason=Fraud", json("{'enabled': false}"));
        finance.post("/payments/" + billing.pay("1500").at("id") + "/reject", json("{'reason': 'Not ours'}"));
        billing.post("/runs/" + billing.pay("1600").at("run_id") + "/cancel", "");
        approve(finance, billing.pay("1700"));
        oncall.put("/sandbox", json("{'mode': 'down'}"));
        oncall.post(
                "/actuator/circuitbreakers/paymentService", json("{'updateState': 'FORCE_OPEN', 'reason': 'Drill'}"));

        assertThat(oncall.get("/audit?limit=12")
                        .json()
                        .path("data")
                        .valueStream()
                        .map(entry -> Stream.of("actor", "action", "subject_type", "reason")
                                .map(field -> entry.path(field).asString(""))
                                .collect(joining(" "))
                                .strip()))
                .containsExactly(
                        "oncall updated circuit Drill",
                        "oncall updated sandbox",
                        "finance approved payment",
                        "billing withdrawn payment",
                        "finance rejected payment Not ours",
                        "oncall updated tool Fraud",
                        "admin created budget",
                        "admin deleted caller",
                        "oncall suspended caller It is looping.",
                        "admin deleted key Leaked",
                        "admin created key",
                        "admin created caller New team");
    }

    @Test
    void anEntryHasTheStateBeforeAndAfter() {
        putCaller("agent", "'limits': {'USD': {'per_payment': 100}}");
        putCaller("agent", "'limits': {'USD': {'per_payment': 900}}");

        Response change = admin.get("/audit?subject_type=caller&subject_id=agent&action=updated");

        assertThat(each(change, "before/limits/USD/per_payment")).containsExactly("100");
        assertThat(each(change, "after/limits/USD/per_payment")).containsExactly("900");
    }

    @Test
    void theTrailIsPagedAndFilteredAndOutlivesTheRuns() {
        service.pass(Duration.ofHours(1));
        Instant from = service.clock.instant();
        Response held = billing.pay("1500");
        approve(finance, held);
        service.pass(Duration.ofDays(400));

        assertThat(oncall.get("/runs/" + held.at("run_id")).at("goal")).isNull();
        assertThat(each(admin.get("/audit?from=" + from), "after/amount")).containsExactly("1500.00");
        Response first = admin.get("/audit?actor=oncall&limit=1&to=" + from);
        Response second = admin.get("/audit?actor=oncall&limit=1&cursor=" + first.at("next_cursor"));
        assertThat(each(first, "subject_id")).containsExactly("dana");
        assertThat(each(second, "subject_id")).containsExactly("acme");
        assertThat(second.at("next_cursor")).isNull();
    }

    @Test
    void aChangeWhoseEntryCannotBeWrittenIsNotMade() {
        JdbcClient jdbc = service.bean(JdbcClient.class);
        Response held = billing.pay("1500");
        jdbc.sql("alter table audit_entries rename to audit_elsewhere").update();
        try {
            assertThat(Stream.of(
                            suspend("billing"),
                            approve(finance, held),
                            delete(oncall, "/payees/acme"),
                            oncall.put("/tools/process_payment", json("{'enabled': false}")),
                            oncall.post(
                                    "/actuator/circuitbreakers/paymentService", json("{'updateState': 'FORCE_OPEN'}"))))
                    .extracting(Response::status)
                    .containsOnly(503);
        } finally {
            jdbc.sql("alter table audit_elsewhere rename to audit_entries").update();
        }

        billing.say("Pay Acme $5");
        assertThat(charged()).containsExactly("5.00");
    }

    @Test
    void aCardNumberInAReasonIsNotStored() {
        delete(oncall, "/payees/acme?reason=Paid+to+4242424242424242");

        assertThat(admin.get("/audit").body()).contains("Paid to").doesNotContain("4242424242424242");
    }
}
