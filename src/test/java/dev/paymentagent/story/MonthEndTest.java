package dev.paymentagent.story;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Finance finds payments, exports them and adds them up. */
class MonthEndTest extends AbstractControlsTest {

    private Response hosting;
    private LocalDate firstDay;

    @BeforeEach
    void payOverTwoDays() {
        firstDay = LocalDate.now(service.clock);
        hosting = pay(
                billing,
                "'amount': 100, 'payee': 'acme', 'reference': 'PO-77', 'invoice_number': 'INV-9', 'memo': 'Café hosting, 100%%'");
        pay(billing, "'amount': 20, 'currency': 'EUR', 'payee': 'dana', 'customer': 'cus_7', 'payment_method': 'pm_7'");
        service.clock.advance(Duration.ofDays(1));
        refund(billing, hosting, "30");
        Response disputed = pay(support, "'amount': 40, 'payee': 'acme'");
        oncall.put(
                "/sandbox/charges/" + disputed.at("provider_id") + "/dispute",
                json("{'status': 'lost', 'amount': 15}"));
        service.pass(Duration.ZERO);
        service.sandbox().switchTo(SandboxMode.DECLINE);
        support.pay("9");
        service.sandbox().switchTo(SandboxMode.UP);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        from=DAY2                   | 9 40 30
        to=DAY2                     | 20 100
        settled_from=DAY2&kind=charge | 9 40
        caller=support              | 9 40
        payee=acme                  | 40 30 100
        payee=acme&caller=billing&kind=charge | 100
        customer=cus_7              | 20
        kind=refund                 | 30
        refund_of=HOSTING           | 30
        invoice_number=inv-9        | 100
        amount=20.00                | 20
        q=o-7                       | 100
        q=CAFE                      | 100
        q=%25                       | 100
        q=_                         |
        q=%22a%20OR%20b             |
        """)
    void theListAndTheExportTakeTheSameFilters(String filter, String amounts) throws IOException {
        String query = filter.replace("DAY2", firstDay.plusDays(1).toString()).replace("HOSTING", hosting.at("id"));
        List<String> expected = amounts == null
                ? List.of()
                : Stream.of(amounts.split(" ")).map(amount -> amount + ".00").toList();

        assertThat(each(finance.get("/payments?" + query), "amount")).isEqualTo(expected);
        assertThat(export(finance, query)).extracting(row -> row.get("amount")).isEqualTo(expected);
    }

    @Test
    void totalsHaveOneRowForEachGroupAndCurrency() {
        assertThat(totals(finance, "by=caller"))
                .containsExactly(
                        "billing EUR 1 20.00 0.00 0.00 20.00 0.00 20.00",
                        "billing USD 1 100.00 30.00 0.00 70.00 0.00 70.00",
                        "support USD 1 40.00 0.00 15.00 25.00 -15.00 40.00");
        assertThat(totals(finance, "by=payee"))
                .containsExactly(
                        "acme USD 2 140.00 30.00 15.00 95.00 -15.00 110.00",
                        "dana EUR 1 20.00 0.00 0.00 20.00 0.00 20.00");
        assertThat(totals(finance, "by=day&payee=acme"))
                .containsExactly(
                        firstDay + " USD 1 100.00 0.00 0.00 100.00 0.00 100.00",
                        firstDay.plusDays(1) + " USD 1 40.00 30.00 15.00 -5.00 -15.00 10.00");
        assertThat(finance.get("/reports/totals?by=week").at("detail"))
                .contains("by must be caller, payee, customer or day");
    }

    @Test
    void aClientSeesOnlyWhatItMayRead() throws IOException {
        assertThat(totals(support, "by=caller")).containsExactly("support USD 1 40.00 0.00 15.00 25.00 -15.00 40.00");
        assertThat(totals(support, "by=payee&caller=billing")).isEmpty();
        assertThat(export(support, "payee=acme"))
                .extracting(row -> row.get("caller"))
                .containsExactly("support");
        assertThat(export(support, "q=hosting")).isEmpty();
        assertThat(service.client().get("/reports/payments.csv").status()).isEqualTo(401);
    }

    @Test
    void eachCellIsTheApisFieldOfThatName() throws IOException {
        CSVRecord row = export(finance, "reference=PO-77").get(0);
        JsonNode described = finance.get("/v3/api-docs").json().at("/components/schemas/Payment/properties");

        Map<String, String> cells = row.toMap();
        assertThat(Stream.of(
                                "signed_amount",
                                "received",
                                "paid_out",
                                "moved_on",
                                "approved_by",
                                "approved_at",
                                "first_approved_by")
                        .map(cells::remove))
                .containsExactly("100.00", "0.00", "100.00", firstDay.toString(), "", "", "");
        assertThat(described.propertyNames()).containsAll(cells.keySet());
        cells.forEach((name, cell) -> assertThat(cell)
                .as(name)
                .isEqualTo(requireNonNullElse(now(hosting).at(name), "")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "＝1", "\"=1", "a;=1", "a\n=1", "a\t =1"})
    void textNeverBecomesAFormula(String memo) throws IOException {
        billing.post("/payments", Json.write(Map.of("amount", "3", "memo", memo)));

        String cell = export(finance, "amount=3").get(0).get("memo");

        assertThat(cell.replace("'", "")).isEqualTo(memo);
        assertThat(cell.split("[;\t\n]")).noneMatch(part -> part.matches("[ \"]*[=+\\-@＝].*"));
    }

    private static List<CSVRecord> export(Client reader, String query) throws IOException {
        Response file = reader.get("/reports/payments.csv?" + query);
        assertThat(file.body()).startsWith("\uFEFFid,").endsWith("\r\n");
        return CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(file.body().substring(1)))
                .getRecords();
    }

    private static List<String> totals(Client reader, String query) {
        return reader.get("/reports/totals?" + query)
                .json()
                .path("data")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asString).collect(joining(" ")))
                .toList();
    }
}
