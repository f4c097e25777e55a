package dev.paymentagent.story;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.BankFiles;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.test.context.TestPropertySource;

/** A company in Los Angeles closes a month, and nothing that happens later changes it. */
@TestPropertySource(properties = "payments.time-zone=America/Los_Angeles")
class ClosedMonthTest extends AbstractBankTest {

    private static final ZoneId ZONE = ZoneId.of("America/Los_Angeles");
    private static final List<String> FIGURES =
            List.of("charged", "refunded", "disputed", "net", "received", "paid_out");

    private YearMonth month;

    @BeforeEach
    void goToTheLastMinuteOfAMonth() {
        month = YearMonth.from(service.clock.instant().atZone(ZONE)).plusMonths(1);
        service.clock.advance(Duration.between(
                service.clock.instant(), month.atEndOfMonth().atTime(23, 59).atZone(ZONE)));
    }

    @Test
    void moneyCountsOnTheCompanysDayWhenItMoved() {
        billing.pay("10");
        Response held = billing.pay("2000");
        service.pass(Duration.ofMinutes(1));
        billing.pay("20");
        approve(finance, held);

        assertThat(figures(month, "USD")).isEqualTo("10.00 0.00 0.00 10.00 10.00 0.00");
        assertThat(figures(month.plusMonths(1), "USD")).isEqualTo("2020.00 0.00 0.00 2020.00 2020.00 0.00");
        assertThat(each(finance.get("/reports/totals?by=day&moved_from=" + month.atDay(1)), "day"))
                .containsExactly(
                        month.atEndOfMonth().toString(),
                        month.plusMonths(1).atDay(1).toString());
        assertThat(each(finance.get("/payments?to=" + month.plusMonths(1).atDay(1)), "amount"))
                .containsExactly("2000.00", "10.00");
        assertThat(charged()).containsExactlyInAnyOrder("10.00", "20.00", "2000.00");
    }

    @Test
    void aRefundAndADisputeCountInTheirOwnMonthsAndAWinInAThird() {
        Response disputed = billing.pay("100");
        Response refunded = billing.pay("50");
        String closed = figures(month, "USD");

        service.pass(Duration.ofDays(2));
        refund(billing, refunded, "5");
        dispute(disputed, "needs_response");
        String next = figures(month.plusMonths(1), "USD");
        service.pass(Duration.ofDays(35));
        dispute(disputed, "won");

        assertThat(figures(month, "USD")).isEqualTo(closed).isEqualTo("150.00 0.00 0.00 150.00 150.00 0.00");
        assertThat(figures(month.plusMonths(1), "USD"))
                .isEqualTo(next)
                .isEqualTo("0.00 5.00 100.00 -105.00 -105.00 0.00");
        assertThat(figures(month.plusMonths(2), "USD")).isEqualTo("0.00 0.00 -100.00 100.00 100.00 0.00");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBankPaymentCountsOnItsBookingDayAndItsReturnOnAnother(boolean inOrder) {
        Response payment = order("nord", "300", "N-1");
        export();
        service.pass(Duration.ofDays(4));
        String debit = booked(BankFiles.debit(payment.at("id"), "300.00"), month.atEndOfMonth());
        String credit = booked(
                BankFiles.returned(payment.at("id"), "300.00"),
                month.plusMonths(1).atDay(2));

        (inOrder ? List.of(debit, credit) : List.of(credit, debit)).forEach(this::report);

        assertThat(state(payment)).startsWith("failed returned");
        assertThat(figures(month, "EUR")).isEqualTo("300.00 0.00 0.00 300.00 0.00 300.00");
        assertThat(figures(month.plusMonths(1), "EUR")).isEqualTo("-300.00 0.00 0.00 -300.00 0.00 -300.00");
    }

    @Test
    void aFeeIsReceivedAndARefundTakesBackEachSidesShare() {
        oncall.put(
                "/payees/acme", json("{'name': 'Acme', 'account': 'acct_acme', 'application_fee': {'percent': '10'}}"));
        Response charge = pay(billing, "'amount': 100, 'payee': 'acme'");
        assertThat(figures(month, "USD")).isEqualTo("100.00 0.00 0.00 100.00 10.00 90.00");

        refund(billing, charge, "30");
        assertThat(figures(month, "USD")).isEqualTo("100.00 30.00 0.00 70.00 7.00 63.00");

        billing.post("/refunds", json("{'charge': '%s', 'amount': 20, 'reverse_transfer': false}", charge.at("id")));
        assertThat(figures(month, "USD")).isEqualTo("100.00 50.00 0.00 50.00 -13.00 63.00");
    }

    @Test
    void adoptingAnOldChargeLeavesItsMonthAlone() {
        Client desk = addCaller("desk", USD_LIMITS + ", 'checkout_refunds': 'P90D'");
        Response charge = desk.get("/charges?order=7302");
        service.pass(Duration.ofMinutes(1));

        desk.post("/refunds", json("{'charge': '%s', 'amount': 5}", charge.at("data/0/provider_id")));

        assertThat(each(finance.get("/payments?origin=adopted"), "id")).hasSize(1);
        assertThat(finance.get("/reports/totals?moved_to=" + month.plusMonths(1).atDay(1))
                        .json()
                        .path("data"))
                .isEmpty();
        assertThat(figures(month.plusMonths(1), "USD")).isEqualTo("0.00 5.00 0.00 -5.00 -5.00 0.00");
    }

    @Test
    void theExportNamesTheApproverButNotWhoRejectedAndTakesSemicolons() {
        approve(finance, pay(billing, "'amount': '1500.50', 'memo': 'a,=1'"));
        controller.post("/payments/" + billing.pay("1600").at("id") + "/reject", "{}");

        List<CSVRecord> rows = rows("/reports/payments.csv?delimiter=semicolon", ';');

        assertThat(rows)
                .extracting(row -> row.get("signed_amount") + " " + row.get("approved_by"))
                .containsExactly("0,00 ", "1500,50 finance");
        assertThat(rows.get(1).get("approved_at")).matches(month.atEndOfMonth() + "T23:59:00-0[78]:00");
        assertThat(rows.get(1).get("memo")).isEqualTo("a,'=1");
        assertThat(rows("/audit.csv?subject_type=payment", ','))
                .extracting(row -> row.get("actor") + " " + row.get("action"))
                .containsExactly("controller rejected", "finance approved");
    }

    @Test
    void wordsBudgetsAndTheDailyLimitUseTheCompanysDay() {
        Client agent =
                addCaller("agent", "'limits': {'USD': {'per_payment': 90, 'per_day': 100, 'approval_above': 90}}");
        assertThat(agent.pay("60").status()).isEqualTo(201);
        assertThat(agent.pay("61").at("code")).isEqualTo("policy_denied");
        assertThat(billing.preview("Pay $5 tomorrow").at("choices/0/order/pay_at"))
                .isEqualTo(month.plusMonths(1)
                        .atDay(1)
                        .atTime(9, 0)
                        .atZone(ZONE)
                        .toInstant()
                        .toString());
        assertThat(putBudget("count", "'window': 'month', 'max_count': 9").at("time_zone"))
                .isEqualTo(ZONE.getId());

        service.pass(Duration.ofMinutes(1));

        assertThat(agent.pay("61").status()).isEqualTo(201);
        assertThat(agent.say("How much did we pay today?").at("message")).contains("(America/Los_Angeles), 61.00 USD");
    }

    /** Also checks that the export and each figure's list add up to the totals. */
    private String figures(YearMonth period, String currency) {
        String filter = "currency=%s&moved_from=%s&moved_to=%s"
                .formatted(currency, period.atDay(1), period.plusMonths(1).atDay(1));
        Response totals = finance.get("/reports/totals?" + filter);
        List<CSVRecord> export = rows("/reports/payments.csv?" + filter, ',');
        for (String figure : FIGURES) {
            String total = totals.at("data/0/" + figure);
            String list = "/payments?" + filter + (figure.equals("net") ? "" : "&counts_in=" + figure);
            assertThat(sum(each(finance.get(list), "moved/" + figure))).as(list).isEqualByComparingTo(total);
        }
        Map.of("signed_amount", "net", "received", "received", "paid_out", "paid_out")
                .forEach((column, figure) -> assertThat(
                                sum(export.stream().map(row -> row.get(column)).toList()))
                        .as(column)
                        .isEqualByComparingTo(totals.at("data/0/" + figure)));
        return FIGURES.stream().map(figure -> totals.at("data/0/" + figure)).collect(joining(" "));
    }

    private static BigDecimal sum(List<String> amounts) {
        return amounts.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private void dispute(Response charge, String status) {
        oncall.put("/sandbox/charges/" + charge.at("provider_id") + "/dispute", json("{'status': '%s'}", status));
        service.pass(Duration.ZERO);
    }

    private static String booked(String entry, LocalDate day) {
        return BankFiles.statement(OURS, entry.replace("2026-03-03", day.toString()));
    }

    private List<CSVRecord> rows(String path, char delimiter) {
        try {
            return CSVFormat.RFC4180
                    .builder()
                    .setDelimiter(delimiter)
                    .setHeader()
                    .get()
                    .parse(new StringReader(oncall.get(path).body().substring(1)))
                    .getRecords();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
