package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an auditor may read, how a team keeps its definitions in git, and how a payment is found again. */
class FinanceAccessTest extends AbstractBankTest {

    @Test
    void aViewerReadsEveryonesRecordsAndCanChangeNothing() {
        Client viewer = addCaller("auditor", "'roles': ['viewer']");
        Response held = billing.pay("2000");

        for (String path : List.of(
                "/payments/" + held.at("id"),
                "/runs/" + held.at("run_id"),
                "/reports/totals",
                "/reports/payments.csv",
                "/audit",
                "/audit.csv",
                "/reconciliation",
                "/payees/acme/history",
                "/actuator/prometheus")) {
            assertThat(viewer.get(path).status()).as(path).isEqualTo(200);
        }
        List<String> allowed = new ArrayList<>();
        viewer.get("/v3/api-docs")
                .json()
                .path("paths")
                .forEachEntry((path, methods) -> methods.propertyNames().stream()
                        .filter(method -> !method.equals("get"))
                        .filter(method -> viewer.send(
                                                method.toUpperCase(Locale.ROOT),
                                                path.replaceAll("\\{\\w+}", "x"),
                                                "{}".getBytes(UTF_8))
                                        .status()
                                != 403)
                        .forEach(method -> allowed.add(path)));
        assertThat(allowed)
                .as("The first needs a signature, and the second only computes.")
                .containsExactly("/webhooks/stripe", "/circuits/verify");
        assertThat(viewer.post("/actuator/circuitbreakers/paymentService", json("{'updateState': 'FORCE_OPEN'}"))
                        .status())
                .isEqualTo(403);
        assertThat(viewer.post("/mcp", "{}").status()).isEqualTo(403);
    }

    @Test
    void whatGetReturnsIsPutBackWithNoChange() {
        addCaller(
                "agent",
                USD_LIMITS
                        + ", 'payees': ['acme'], 'customer': 'cus_1', 'payment_method': 'pm_1', 'checkout_refunds': 'P90D', 'expires_at': '2099-01-01T00:00:00+02:00'");
        suspend("agent");
        putBudget("each", "'each': 'payee', 'currency': 'USD', 'window': 'P30D', 'max_amount': 500");
        putBudget("count", "'window': 'day', 'max_count': 5, 'callers': ['billing']");
        oncall.put(
                "/payees/acme",
                json(
                        "{'name': 'Acme', 'account': 'acct_9', 'identifiers': ['DE123456789'], 'on_behalf_of': true, 'application_fee': {'percent': 10, 'fixed': {'USD': '0.30'}}}"));
        pay(billing, "'amount': 5, 'payee': 'dana'");
        String trail = admin.get("/audit.csv").body();

        for (String path :
                List.of("/callers/agent", "/budgets/each", "/budgets/count", "/payees/acme", "/payees/nord")) {
            Client editor = path.startsWith("/payees") ? oncall : admin;
            String read = editor.get(path).body();

            Response saved = editor.put(path, read);

            assertThat(saved.status()).as(saved.body()).isEqualTo(200);
            assertThat(editor.get(path).body()).isEqualTo(read);
            assertThat(editor.put(path + "2", read).at("detail")).contains("differs from the one in the address");
        }
        assertThat(admin.get("/audit.csv").body()).isEqualTo(trail);
    }

    @Test
    void anOlderCopyOfAPayeeRemovesTheBankAccountThatWasAddedSince() {
        String kept = oncall.get("/payees/acme").body();
        oncall.put(
                "/payees/acme",
                json("{'name': 'Acme', 'account': 'acct_acme', 'bank_account': {'iban': '%s', 'holder': 'A'}}", SUD));

        assertThat(oncall.put("/payees/acme", kept).at("bank_account/iban")).isNull();
    }

    @Test
    void aSearchFindsFormerNamesProvidersIdsOpenDisputesAndOneCurrency() {
        Response dollars = pay(billing, "'amount': '111.11', 'payee': 'acme'");
        Response euros = pay(billing, "'amount': '111.11', 'currency': 'EUR', 'payee': 'dana'");
        addPayee("acme", "Zenith Müller");
        delete(oncall, "/payees/acme");
        oncall.put("/sandbox/charges/" + dollars.at("provider_id") + "/dispute", json("{'status': 'under_review'}"));
        oncall.put("/sandbox/charges/" + euros.at("provider_id") + "/dispute", json("{'status': 'won'}"));
        service.pass(Duration.ZERO);

        for (String filter : List.of(
                "payee_name=ACM",
                "payee_name=muller",
                "q=" + dollars.at("provider_id"),
                "q=" + dollars.at("id"),
                "dispute=open",
                "amount=111.11&currency=usd")) {
            assertThat(each(finance.get("/payments?" + filter), "id"))
                    .as(filter)
                    .containsExactly(dollars.at("id"));
        }
        assertThat(each(finance.get("/payments?dispute=any"), "id")).hasSize(2);
    }

    @Test
    void aRefusedOrderIsFoundByItsReferenceAndItsAgent() {
        String refused = pay(billing, "'amount': 99999, 'reference': 'Café-88'").at("run_id");
        support.pay("1");

        assertThat(each(finance.get("/runs?q=cafe-88"), "id")).containsExactly(refused);
        assertThat(each(finance.get("/runs?caller=billing"), "id")).containsExactly(refused);
        assertThat(each(support.get("/runs?caller=billing"), "id")).isEmpty();
        assertThat(each(support.get("/runs?q=cafe-88"), "id")).isEmpty();
    }

    @Test
    void aBudgetThatOnlyReportsCountsThePaymentsOverIt() {
        List.of("60", "70", "10", "11").forEach(billing::pay);

        assertThat(admin.post(
                                "/budgets/backtest",
                                json(
                                        "{'currency': 'USD', 'window': 'total', 'max_amount': 100, 'when_exceeded': 'watch'}"))
                        .at("stopped"))
                .isEqualTo("3");
    }

    @Test
    void anOutageDoesNotFlagAChargeThatWasPaid() {
        Response paid = approve(finance, billing.pay("2000"));
        service.sandbox().switchTo(SandboxMode.DOWN);

        oncall.post("/payments/" + paid.at("id") + "/check", "");
        IntStream.range(0, 15).forEach(hour -> service.pass(Duration.ofHours(1)));

        assertThat(state(paid)).isEqualTo("succeeded");
    }

    @Test
    void aScheduledPaymentWhosePayeeHasChangedIsFlagged() {
        Response scheduled = pay(
                billing,
                "'amount': 5, 'payee': 'acme', 'pay_at': '%s'",
                service.clock.instant().plusSeconds(60));
        oncall.put("/payees/acme", json("{'name': 'Acme', 'account': 'acct_new'}"));

        service.pass(Duration.ofMinutes(2));

        assertThat(state(scheduled)).isEqualTo("failed policy_denied payee_changed");
        assertThat(resolve(scheduled, "failed").at("flagged")).isEqualTo("false");
        assertThat(charged()).isEmpty();
    }
}
