package dev.paymentagent.benchmark;

import dev.paymentagent.payment.Sha256;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestDatabases;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The packaged jar on its defaults, with one caller whose daily limit the load cannot reach. */
final class ServiceUnderTest extends Server {

    static final Path JAR = Path.of("target", "payment-agent.jar").toAbsolutePath();
    static final String CALLER = "shop";

    private final String provider;
    private final String url;
    private final AtomicLong cents = new AtomicLong(10_000);
    private long refused;

    private ServiceUnderTest(
            BenchmarkEnvironment environment,
            Path jar,
            List<String> jvmOptions,
            String provider,
            String url,
            String... more) {
        super(
                environment,
                jar,
                jvmOptions,
                List.of(
                        "payments.provider=" + provider,
                        "spring.datasource.url=" + url,
                        "payments.callers.shop.key-sha256=" + Sha256.of(API_KEY),
                        "payments.callers.shop.roles=client,operator",
                        "payments.callers.shop.limits.USD.approval-above=10000",
                        "payments.callers.shop.duplicate-window=PT0S",
                        "payments.callers.shop.customer=cus_1",
                        "payments.callers.shop.payment-method=pm_1",
                        "payments.callers.shop.limits.USD.per-day=1000000000"),
                more);
        this.provider = provider;
        this.url = url;
    }

    static ServiceUnderTest onStripe(BenchmarkEnvironment environment, String... more) {
        return environment.started(
                new ServiceUnderTest(environment, JAR, List.of(), "stripe", TestDatabases.newSqliteUrl(), more));
    }

    static ServiceUnderTest onStripe(BenchmarkEnvironment environment, Path jar, String url, String... more) {
        return environment.started(new ServiceUnderTest(environment, jar, List.of(), "stripe", url, more));
    }

    static ServiceUnderTest asInImage(BenchmarkEnvironment environment, ImageLayout image) {
        return environment.started(new ServiceUnderTest(
                environment, image.jar(), image.jvmOptions(), "stripe", TestDatabases.newSqliteUrl()));
    }

    static ServiceUnderTest onSandbox(BenchmarkEnvironment environment, Path jar, String url, String... more) {
        return environment.started(new ServiceUnderTest(environment, jar, List.of(), "sandbox", url, more));
    }

    /** Its caller has a duplicate window, so it must be sent different amounts. */
    static ServiceUnderTest withDuplicateWindow(BenchmarkEnvironment environment, String url) {
        return onSandbox(
                environment,
                JAR,
                url,
                "payments.callers.shop.duplicate-window=PT24H",
                "payments.callers.shop.roles=client,operator,admin");
    }

    /** Adds three budgets that every payment counts in. The rolling one is short, so that the load fills all its periods. */
    void addBudgets() {
        Map.of(
                        "team",
                        "'window': 'month', 'currency': 'USD', 'max_amount': 100000000000",
                        "payee",
                        "'window': 'day', 'each': 'payee', 'currency': 'USD', 'max_amount': 100000000000",
                        "velocity",
                        "'window': 'PT1M', 'each': 'caller', 'max_count': 100000000")
                .forEach((id, fields) -> {
                    Response saved = client().put("/budgets/" + id, "{" + fields.replace('\'', '"') + "}");
                    Benchmark.require(saved.status() == 200, saved.body());
                });
    }

    Sample payDifferentAmounts(Load load) throws Exception {
        return audited(load, () -> "{\"amount\":" + BigDecimal.valueOf(cents.incrementAndGet(), 2) + "}");
    }

    @Override
    Sample pay(Load load) throws Exception {
        return audited(load, () -> INSTRUCTION);
    }

    Sample payJson(Load load) throws Exception {
        return audited(load, () -> "{\"amount\":\"50.00\",\"currency\":\"USD\"}");
    }

    @Override
    Sample refuse(Load load) throws Exception {
        Audit audit = new Audit(url);
        Sample sample = withCircuitOpen(() -> post(
                load,
                "/payments",
                INSTRUCTION,
                reply -> reply.status() == 503 && reply.body().contains("\"circuit_open\"")));
        refused += sample.count();
        // Listing runs stores the latest counts.
        client().get("/runs?limit=1");
        audit.requireLedgerToHold(List.of());
        Benchmark.require(audit.refusals() == refused, "The count of refusals is not exact");
        return sample;
    }

    /** The whole SQLite file, with its indexes. */
    double bytesForEachPayment() {
        return JdbcClient.create(new DriverManagerDataSource(url))
                .sql(
                        "select page_count * page_size * 1.0 / (select count(*) from payments) from pragma_page_count, pragma_page_size")
                .query(Double.class)
                .single();
    }

    private Sample audited(Load load, Supplier<String> body) throws Exception {
        Audit audit = new Audit(url);
        Queue<Charge> replies = new ConcurrentLinkedQueue<>();
        Sample sample = post(load, "/payments", body, reply -> reply.status() == 201 && replies.add(Charge.in(reply)));
        audit.requireLedgerToHold(replies);
        Charge.requireSame(
                "The replies and the provider",
                replies,
                provider.equals("stripe") ? environment.stripe.takeCharges() : audit.sandboxCharges());
        return sample;
    }
}
