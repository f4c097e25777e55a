package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;

/** What protects a team that has turned nothing on. */
@TestPropertySource(properties = "payments.payees.cooling-off=")
class SafeDefaultsTest extends AbstractControlsTest {

    private Client plain;
    private Client boss;

    @DynamicPropertySource
    static void moreCallers(DynamicPropertyRegistry registry) {
        register(
                registry,
                TestService.defaultCaller("plain", "client"),
                TestService.defaultCaller("small", "client"),
                TestService.defaultCaller("boss", "operator,approver"),
                new String[] {
                    "payments.callers.small.limits.USD.per-payment=30",
                    "payments.callers.small.limits.USD.per-day=50",
                    "payments.callers.small.refunds-for=billing"
                });
    }

    @BeforeEach
    void connectMore() {
        plain = service.client().as("plain-key");
        boss = service.client().as("boss-key");
    }

    @Test
    void aLoopPaysOnceWhetherItsCallerComesFromTheSettingsOrTheApi() {
        for (Client agent : List.of(
                plain, addCaller("made", "'customer': 'cus_made', 'payment_method': 'pm_made', " + USD_LIMITS))) {
            assertThat(Stream.generate(() -> agent.pay("40").summary())
                            .limit(10)
                            .distinct())
                    .containsExactly("201 succeeded yes", "202 awaiting_approval no", "409 duplicate_payment no");
        }
        assertThat(charged()).containsExactly("40.00", "40.00");
    }

    @Test
    void rentIsScheduledForSeveralMonthsButNotTwiceForOneDay() {
        Instant first = service.clock.instant().plus(Duration.ofDays(2));
        for (int month = 0; month < 3; month++) {
            assertThat(rent(first.plus(Duration.ofDays(30L * month))).summary()).isEqualTo("202 scheduled no");
        }
        assertThat(rent(first.plus(Duration.ofDays(30)).minus(Duration.ofHours(5)))
                        .summary())
                .isEqualTo("202 awaiting_approval no");

        for (int days : List.of(2, 30, 30)) {
            service.pass(Duration.ofDays(days));
        }
        assertThat(charged()).containsExactly("90.00", "90.00", "90.00");
        assertThat(plain.pay("90").summary()).isEqualTo("202 awaiting_approval no");
    }

    @Test
    void aCallerWithLimitsHasOnlyTheirCurrenciesAndItsRefundsKeepToThem() {
        Client small = service.client().as("small-key");
        Response charge = billing.pay("100");

        assertThat(pay(small, "'amount': '5', 'currency': 'EUR'").summary()).isEqualTo("403 policy_denied no");
        assertThat(refund(small, charge, "31").summary()).isEqualTo("403 policy_denied no");
        assertThat(refund(small, charge, "30").summary()).isEqualTo("201 succeeded yes");
        assertThat(refund(small, charge, "21").summary()).isEqualTo("403 policy_denied no");
        assertThat(charged()).containsExactly("100.00");
        assertThat(paid(PaymentKind.REFUND)).containsExactly("30.00");
    }

    @Test
    void namingAPayerTakesThePower() {
        String order = "{'amount': '5', 'customer': 'cus_other', 'payment_method': 'pm_other'}";
        for (String route : List.of("/payments", "/payments/preview")) {
            Response refused = plain.post(route, json(order));
            assertThat(refused.summary()).isEqualTo("403 forbidden no");
            assertThat(refused.at("detail")).contains("name_payer");
        }

        assertThat(charged()).isEmpty();

        assertThat(putCaller("lost", USD_LIMITS).at("warnings/0")).contains("has no payer", "name_payer");
        assertThat(putCaller("refunder", "'tools': ['refund_payment']").body()).doesNotContain("has no payer");
        assertThat(addCaller("platform", "'name_payer': true, " + USD_LIMITS)
                        .post("/payments", json(order))
                        .summary())
                .isEqualTo("201 succeeded yes");
    }

    @Test
    void whoeverChoseAnAccountCannotApproveThePaymentThatEndsItsCoolingOff() {
        boss.put("/payees/new", json("{'name': 'New', 'account': 'acct_new'}"));
        Response held = pay(plain, "'amount': '10', 'payee': 'new'");
        assertThat(held.summary()).isEqualTo("202 awaiting_approval no");

        assertThat(approve(boss, held).summary()).isEqualTo("403 forbidden no");
        assertThat(charged()).isEmpty();
        assertThat(approve(finance, held).summary()).isEqualTo("201 succeeded yes");
        assertThat(pay(plain, "'amount': '11', 'payee': 'new'").summary()).isEqualTo("201 succeeded yes");

        boss.put("/payees/new", json("{'name': 'New', 'account': 'acct_other'}"));
        assertThat(pay(plain, "'amount': '12', 'payee': 'new'").summary()).isEqualTo("202 awaiting_approval no");
        service.pass(Duration.ofHours(24));
        assertThat(pay(plain, "'amount': '13', 'payee': 'new'").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("10.00", "11.00", "13.00");
    }

    @Test
    void aScheduledPaymentThatNobodyApprovedWaitsIfItFallsDueInACoolingOff() {
        boss.put("/payees/new", json("{'name': 'New', 'account': 'acct_new'}"));
        service.pass(Duration.ofHours(24));
        Response scheduled = pay(
                plain,
                "'amount': '10', 'payee': 'new', 'pay_at': '%s'",
                service.clock.instant().plusSeconds(60));
        assertThat(scheduled.summary()).isEqualTo("202 scheduled no");
        boss.put("/payees/new", json("{'name': 'New', 'account': 'acct_other'}"));
        boss.put("/payees/new", json("{'name': 'New', 'account': 'acct_new'}"));

        service.pass(Duration.ofMinutes(2));

        assertThat(charged()).isEmpty();
        assertThat(approve(finance, scheduled).summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly("10.00");
    }

    @Test
    void aChangeOfAccountIsAnnouncedEvenIfThePayeeWasDeletedInBetween() {
        oncall.put("/payees/acme", json("{'name': 'Acme Ltd', 'account': 'acct_acme'}"));
        oncall.put("/payees/acme", json("{'name': 'Acme Ltd', 'account': 'acct_second'}"));
        delete(oncall, "/payees/acme");
        oncall.put("/payees/acme", json("{'name': 'Acme Ltd', 'account': 'acct_third'}"));

        assertThat(events("payee.changed"))
                .map(event -> event.at("/data/previous_account").asString() + " "
                        + event.at("/data/account").asString())
                .containsExactly("acct_acme acct_second", "acct_second acct_third");
    }

    @Test
    void declinesUseUpTheCountOfABudget() {
        putBudget("few", "'window': 'day', 'max_count': 3");
        service.sandbox().switchTo(SandboxMode.DECLINE);

        assertThat(Stream.of("1", "2", "3", "4").map(amount -> plain.pay(amount).status()))
                .containsExactly(402, 402, 402, 403);
        putBudget("few", "'window': 'day', 'max_count': 3, 'callers': ['plain']");
        assertThat(plain.get("/budgets/few").at("remaining_count")).isEqualTo("0");
    }

    @Test
    void aPayerThatWasDeclinedFiveTimesGetsNoSixthTryThatDay() {
        String order = "'amount': '5', 'customer': 'cus_a', 'payment_method': 'pm_%s'";
        service.sandbox().switchTo(SandboxMode.DECLINE);
        assertThat(Stream.generate(() -> pay(billing, order, "a").status()).limit(40))
                .filteredOn(status -> status == 402)
                .hasSize(5);
        assertThat(service.sandbox()
                        .entries(Instant.EPOCH, service.clock.instant().plusSeconds(1)))
                .hasSize(5);

        service.sandbox().switchTo(SandboxMode.UP);
        assertThat(pay(billing, order, "a").brakes()).containsExactly("policy:declines stop");
        assertThat(pay(billing, order, "b").summary()).isEqualTo("201 succeeded yes");
        assertThat(pay(support, order, "a").summary()).isEqualTo("201 succeeded yes");
        service.pass(Duration.ofHours(24));
        assertThat(pay(billing, order, "a").summary()).isEqualTo("201 succeeded yes");
    }

    private Response rent(Instant due) {
        return pay(plain, "'amount': '90', 'pay_at': '%s'", due);
    }
}
