package dev.paymentagent.story;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Whatever one caller can create has a bound. {@link FloodsIT} has the cases that need a small heap. */
class BoundsTest extends AbstractControlsTest {

    @Test
    void aCallerHasAtMostAHundredHeldPaymentsEvenIfTheyRace() {
        IntStream.range(0, 95).forEach(index -> billing.pay("2000"));

        List<Response> racing = Race.of(12, index -> billing.pay("2000"));

        assertThat(racing).filteredOn(reply -> reply.status() == 202).hasSize(5);
        assertThat(billing.pay("2000").brakes()).contains("policy:held stop");
        assertThat(events("payment.approval_needed")).hasSize(100);
        assertThat(support.pay("2000").summary()).isEqualTo("202 awaiting_approval no");
        assertThat(billing.pay("5").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("5.00");
    }

    @Test
    void scheduledPaymentsThatComeToNeedApprovalKeepToThatBound() {
        putBudget("small", "'window': 'day', 'currency': 'USD', 'max_amount': '1', 'when_exceeded': 'hold'");
        Instant due = service.clock.instant().plusSeconds(10);
        IntStream.range(0, 110).forEach(index -> pay(billing, "'amount': '0.60', 'pay_at': '%s'", due));

        IntStream.range(0, 130).forEach(turn -> service.pass(Duration.ofSeconds(1)));

        assertThat(each(oncall.get("/payments?limit=200&status=awaiting_approval"), "id"))
                .hasSize(100);
        assertThat(each(oncall.get("/payments?status=failed"), "cause"))
                .hasSize(9)
                .containsOnly("policy_denied");
        assertThat(charged()).containsExactly("0.60");
    }

    @Test
    void callersAreListedInPages() {
        Response first = admin.get("/callers?limit=4");
        Response rest = admin.get("/callers?cursor=" + first.at("next_cursor"));

        assertThat(each(first, "name")).containsExactly("admin", "billing", "careful", "controller");
        assertThat(each(rest, "name")).containsExactly("finance", "oncall", "support");
        assertThat(rest.at("next_cursor")).isNull();
    }

    @Test
    void aWorkflowKeepsItsLatestThousandEvents() {
        String steps = IntStream.range(0, 100)
                .mapToObj(step -> json("{'id': 's%d', 'amount': '1'}", step))
                .collect(joining(","));
        String path = "/workflows/"
                + billing.key("flow")
                        .post("/workflows", "{\"steps\": [" + steps + "]}")
                        .at("id");

        for (int round = 0; round < 12; round++) {
            service.clock.advance(Duration.ofHours(1));
            assertThat(billing.post(path + "/cancel", "").status()).isEqualTo(200);
            assertThat(billing.post(path + "/retry", "").status()).isLessThan(300);
        }

        assertThat(billing.get(path).json().path("events")).hasSize(1000);
    }

    @Test
    void aCallerThatOrdersAndWithdrawsInALoopIsStopped() {
        service.clock.advance(Duration.ofHours(1));
        Supplier<Response> schedule = () -> pay(
                careful,
                "'amount': '1', 'pay_at': '%s'",
                service.clock.instant().plusSeconds(600));
        for (int round = 0; round < 1000; round++) {
            assertThat(careful.post("/runs/" + schedule.get().at("run_id") + "/cancel", "")
                            .status())
                    .isEqualTo(200);
        }

        assertThat(schedule.get().brakes()).containsExactly("policy:abandoned stop");
        service.clock.advance(Duration.ofHours(1));
        assertThat(schedule.get().status()).isEqualTo(202);
    }

    @Test
    void aCallerHasAtMostTwoHundredOpenWorkflows() {
        IntFunction<Response> start = index ->
                billing.key("flow" + index).post("/workflows", json("{'steps': [{'id': 'a', 'amount': '1'}]}"));
        List<Response> open = IntStream.range(0, 200).mapToObj(start).toList();

        assertThat(start.apply(200).at("detail")).contains("200 open workflows");
        assertThat(start.apply(0).at("id")).isEqualTo(open.get(0).at("id"));
        billing.post("/workflows/" + open.get(0).at("id") + "/cancel", "");
        assertThat(start.apply(200).status()).isEqualTo(202);
    }

    @Test
    void timeInOurOwnQueueDoesNotExpireAPayment() {
        Instant due = service.clock.instant().plusSeconds(60);
        IntStream.range(0, 300)
                .forEach(index -> pay(billing, "'amount': '1', 'pay_at': '%s', 'wait_up_to': 'PT10S'", due));

        service.pass(Duration.ofSeconds(60));
        for (int turn = 0; turn < 400; turn++) {
            service.pass(Duration.ofMillis(200));
            if (turn == 60) {
                assertThat(charged()).as("paid by the end of the wait").hasSizeBetween(10, 200);
            }
        }

        assertThat(charged()).hasSize(300);
    }

    @Test
    void aBudgetThatIsSavedAmongManyPaymentsMissesNoneThatAreMadeMeanwhile() {
        service.bean(Transactions.class)
                .run(() -> service.bean(JdbcClient.class)
                        .sql("""
                with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < 9000)
                insert into payments (id, run_id, caller, kind, status, amount_minor, currency, customer, payment_method,
                    decided_by, created_at, counted_at, admitted_at)
                select 'pay_00' || n, 'run_' || n, 'billing', 'charge', 'succeeded', 100, 'USD', 'cus', 'pm', 'request',
                    :now, :now, :now from numbers""")
                        .param("now", service.clock.millis())
                        .update());

        Race.of(
                4,
                index -> index == 0
                        ? putBudget("all", "'window': 'day', 'currency': 'USD', 'max_amount': '100000'")
                        : Stream.generate(() -> support.pay("2"))
                                .limit(10)
                                .reduce((earlier, later) -> later)
                                .orElseThrow());

        Response budget = admin.get("/budgets/all");
        assertThat(budget.at("spent") + " in " + budget.at("count")).isEqualTo("9060.00 in 9030");
        assertThat(each(admin.get("/budgets"), "id")).containsExactly("all");
    }
}
