package dev.paymentagent.testing;

import dev.paymentagent.PaymentAgentApplication;
import dev.paymentagent.bank.BankFileService;
import dev.paymentagent.batch.BatchNotices;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerRepository;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.ledger.InstallationRepository;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.ExpiryWorker;
import dev.paymentagent.processing.ScheduledSender;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.reconciliation.ChargeFollower;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.run.SharedRuns;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.Assert;
import org.springframework.util.FileSystemUtils;

/**
 * The whole service on a loopback port, with a fake clock and a temporary data folder. No worker runs unless a test
 * calls it, and the machine's environment variables are ignored.
 *
 * <p>A start takes seconds, so most tests extend {@link AbstractServiceTest}, which injects this class.
 * Construct one only to test a start or a restart.
 */
public final class TestService implements AutoCloseable {

    public final FakeClock clock;
    private final Path folder;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private ConfigurableApplicationContext context;

    /** Each setting is {@code name=value}. */
    public TestService(String... given) {
        this(new FakeClock(), given);
    }

    public TestService(FakeClock clock, String... given) {
        this.clock = clock;
        try {
            folder = Files.createTempDirectory("payment-agent");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        set("spring.profiles.active=test", "server.port=0", "payments.data-dir=" + folder);
        set(given);
        start();
    }

    /** Wraps a context that Spring's test cache owns. A test must not restart or close it. */
    TestService(ConfigurableApplicationContext context, FakeClock clock, Path folder) {
        this.context = context;
        this.clock = clock;
        this.folder = folder;
    }

    /** The settings of a caller whose key is its name followed by "-key", and that has every default. */
    public static String[] defaultCaller(String name, String roles) {
        String prefix = "payments.callers." + name;
        return new String[] {prefix + ".key-sha256=" + Sha256.of(name + "-key"), prefix + ".roles=" + roles};
    }

    /** The same with no duplicate window, for tests that pay equal amounts and are about something else. */
    public static String[] caller(String name, String roles) {
        return all(defaultCaller(name, roles), new String[] {"payments.callers." + name + ".duplicate-window=PT0S"});
    }

    public static String[] all(String[]... groups) {
        return Arrays.stream(groups).flatMap(Arrays::stream).toArray(String[]::new);
    }

    public Client client() {
        return new Client("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public <T> T bean(String name, Class<T> type) {
        return context.getBean(name, type);
    }

    public Path folder() {
        return folder;
    }

    /** Copies the SQLite database to a new file, as the manual's backup does. */
    public void backUpTo(Path file) {
        bean(JdbcClient.class).sql("vacuum into ?").param(file.toString()).update();
    }

    public SandboxProvider sandbox() {
        return (SandboxProvider) bean(PaymentProvider.class);
    }

    /** Moves the clock, then runs the workers whose work falls due with time. */
    public void pass(Duration time) {
        clock.advance(time);
        bean(CircuitRegistry.class).runOnce();
        bean(RestoreService.class).runOnce();
        bean(Reconciler.class).runOnce();
        bean(ExpiryWorker.class).runOnce();
        bean(ScheduledSender.class).runOnce();
        bean(ChargeFollower.class).runOnce();
        bean(BankFileService.class).runOnce();
        bean(BatchNotices.class).runOnce();
    }

    /** Runs the next step of one workflow. */
    public void runOneStep() {
        bean(WorkflowRunner.class).claimNext().orElseThrow().run();
    }

    /** Empties the ledger, the sandbox and the circuits, so that tests can share one start-up. */
    public void reset() {
        bean(SharedRuns.class).runOnce();
        CircuitRegistry circuits = bean(CircuitRegistry.class);
        circuits.snapshots().forEach(circuit -> {
            circuits.named(circuit.name()).forceOpen(Samples.OPERATOR);
            circuits.named(circuit.name()).close(Samples.OPERATOR);
        });
        JdbcClient jdbc = bean(JdbcClient.class);
        bean(Transactions.class)
                .run(() -> Stream.of(
                                "payments",
                                "idempotency_keys",
                                "held_references",
                                "runs",
                                "run_events",
                                "run_firings",
                                "payees",
                                "payee_names",
                                "payee_search",
                                "payment_adjustments",
                                "payee_identifiers",
                                "disabled_tools",
                                "risk_scores",
                                "workflows",
                                "workflow_steps",
                                "workflow_events",
                                "budgets",
                                "budget_usage",
                                "budget_alerts",
                                "audit_entries",
                                "callers",
                                "caller_keys",
                                "caller_suspensions",
                                "outbox",
                                "sandbox_entries",
                                "sandbox_disputes",
                                "follow_ups",
                                "bank_files",
                                "bank_file_payments",
                                "bank_facts",
                                "batches",
                                "documents",
                                "tokens",
                                "subject_links",
                                "outbox_pauses",
                                "jobs")
                        .forEach(table -> jdbc.sql("delete from " + table).update()));
        bean(Transactions.class).run(() -> jdbc.sql("delete from sandbox_calls").update());
        // Otherwise a restart would ask the provider about all the days that earlier tests let pass.
        bean(Transactions.class).run(() -> bean(InstallationRepository.class).markComplete(clock.instant()));
        if (bean(PaymentProvider.class) instanceof SandboxProvider sandbox) {
            sandbox.switchTo(SandboxMode.UP);
        }
        bean(Transactions.class).run(bean(CallerRepository.class)::markChanged);
        bean(CallerRegistry.class).current();
    }

    /** Stops and starts again on the same data, with any settings changed. */
    public void restart(String... changed) {
        Assert.state(!settings.isEmpty(), "Other tests share this service. Construct a TestService to restart one.");
        context.close();
        set(changed);
        start();
    }

    @Override
    public void close() throws IOException {
        context.close();
        FileSystemUtils.deleteRecursively(folder);
    }

    static Map<String, String> byName(String... given) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String setting : given) {
            String[] parts = setting.split("=", 2);
            values.put(parts[0], parts[1]);
        }
        return values;
    }

    private void set(String... given) {
        settings.putAll(byName(given));
    }

    private void start() {
        StandardEnvironment withoutMachine = new StandardEnvironment();
        withoutMachine.getPropertySources().remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
        context = new SpringApplicationBuilder(PaymentAgentApplication.class)
                .environment(withoutMachine)
                .registerShutdownHook(false)
                .initializers((GenericApplicationContext beans) ->
                        beans.registerBean("fakeClock", Clock.class, () -> clock, bean -> bean.setPrimary(true)))
                .run(settings.entrySet().stream()
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toArray(String[]::new));
    }
}
