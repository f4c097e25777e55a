package dev.paymentagent.cli;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.agent.RiskAgentClient;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.ledger.BankSettings;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.processing.IdempotencyService;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.provider.none.NoProvider;
import dev.paymentagent.provider.stripe.StripeCheck;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.remote.Finding;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.FileSystemUtils;

/** {@code check}: tries the configured database, provider, models and agents, and prints one line for each. */
public final class CheckCommand {

    private static final int CHECKS_AT_ONCE = 8;

    private final PrintStream out;
    private final boolean paying;
    private @Nullable DatabaseCheck database;
    private @Nullable String riskAgent;
    private int failures;

    public CheckCommand(boolean paying, PrintStream out) {
        this.paying = paying;
        this.out = out;
    }

    /** Returns 0 if nothing failed, and 1 otherwise. */
    public int run(Class<?> application, List<String> settings) throws IOException {
        Path scratch = Files.createTempDirectory("payment-agent-check");
        try (ConfigurableApplicationContext service = new SpringApplicationBuilder(application)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=off")
                .initializers(context -> prepare(context.getEnvironment(), scratch))
                .run(settings.toArray(String[]::new))) {
            checkAll(service);
        } catch (RuntimeException failure) {
            print(Finding.fail("settings", problemIn(failure)));
        } finally {
            FileSystemUtils.deleteRecursively(scratch);
        }
        out.println(failures == 0 ? "Every check passed." : "Checks that failed: " + failures + ".");
        return failures == 0 ? 0 : 1;
    }

    private void prepare(ConfigurableEnvironment settings, Path scratch) {
        database = DatabaseCheck.configuredBy(Binder.get(settings));
        ScratchDatabase.use(scratch, settings);
        riskAgent =
                Binder.get(settings).bind("payments.risk-agent", String.class).orElse(null);
        if (paying) {
            TestPayment.addCaller(settings);
        }
    }

    private void checkAll(ConfigurableApplicationContext service) {
        PaymentProvider provider = service.getBean(PaymentProvider.class);
        CallerRegistry callers = service.getBean(CallerRegistry.class);
        Policy policy = service.getBean(PolicyFactory.class).defaultPolicy();
        RiskAgentClient agents = service.getBean(RiskAgentClient.class);
        // --pay hides this setting from the service, so start-up may not have checked it.
        PolicyFactory.requireConfigured(riskAgent, agents.timeouts().keySet());
        print(Finding.ok("settings", "The service starts with them."));
        DatabaseCheck.Report stored = requireNonNull(database).run(provider);
        print(stored.finding());

        List<Caller> everyone = Stream.concat(callers.current().all().stream(), stored.callers().stream())
                .toList();
        if (provider.defaultPayer().isEmpty()) {
            everyone.stream()
                    .filter(caller -> !caller.name().equals(ProviderTags.CHECK_CALLER))
                    .forEach(caller -> caller.payerWarning()
                            .ifPresent(warning -> print(Finding.warn("payer of " + caller.name(), warning))));
        }
        List<Supplier<Finding>> checks = new ArrayList<>();
        StripeCheck stripe = service.getBeanProvider(StripeCheck.class).getIfAvailable();
        if (stripe != null) {
            checks.addAll(stripeChecks(stripe, everyone, stored.payees()));
        } else if (provider.simulated()) {
            print(Finding.ok("provider", "It is the sandbox, so no real money moves."));
        } else if (provider instanceof NoProvider) {
            print(Finding.ok("provider", "None is set, so only bank payments can be made."));
        } else {
            print(Finding.warn("provider", "Only --pay can check " + provider.name() + "."));
        }
        if (service.getBean(BankSettings.class).account().isPresent()) {
            print(Finding.ok("bank", "The IBAN is well formed. Only your bank can say whether it takes the files."));
        }
        ModelCheck models = new ModelCheck(service.getBean(ChatModelClient.class), policy);
        policy.models().forEach(model -> checks.add(() -> models.run(model)));
        if (policy.models().isEmpty()) {
            checks.add(() -> Finding.ok("model", "None is set, so the rules reader reads instructions."));
        }
        agents.timeouts().keySet().forEach(name -> checks.add(() -> agents.check(name)));
        runInParallel(checks);

        if (paying) {
            print(new TestPayment(
                            service.getBean(PaymentService.class),
                            service.getBean(SubmissionFactory.class),
                            service.getBean(IdempotencyService.class),
                            service.getBean(Reconciler.class),
                            callers)
                    .run(provider, policy.defaultCurrency(), everyone));
        }
    }

    /** Prints the key's line. Payers and payees are worth checking only with a key that works. */
    private List<Supplier<Finding>> stripeChecks(StripeCheck stripe, List<Caller> callers, List<Payee> payees) {
        Finding key = stripe.key();
        print(key);
        List<Supplier<Finding>> checks = new ArrayList<>();
        if (key.result() == Finding.Result.OK) {
            checks.add(stripe::disputes);
            if (callers.stream().anyMatch(caller -> caller.powers().refundsCheckout())) {
                checks.add(stripe::customers);
            }
            for (Caller caller : callers) {
                Optional.ofNullable(caller.payer()).ifPresent(payer -> checks.add(() -> stripe.payer(caller, payer)));
            }
            payees.stream()
                    .filter(payee -> payee.account() != null)
                    .forEach(payee -> checks.add(() -> stripe.payee(payee)));
        }
        return checks;
    }

    private void runInParallel(List<Supplier<Finding>> checks) {
        ExecutorService threads = Executors.newFixedThreadPool(CHECKS_AT_ONCE);
        try {
            checks.stream()
                    .map(check -> CompletableFuture.supplyAsync(check, threads))
                    .toList()
                    .forEach(running -> print(running.join()));
        } finally {
            threads.shutdownNow();
        }
    }

    private void print(Finding finding) {
        failures += finding.result() == Finding.Result.FAIL ? 1 : 0;
        // Names come from users and servers, so control characters are removed.
        out.println("%-4s  %s: %s"
                .formatted(finding.result(), finding.subject(), finding.text())
                .replaceAll("\\p{C}", "?"));
    }

    /** A value that could not be bound is not shown, since it may be a secret. */
    private static String problemIn(RuntimeException failure) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        for (Throwable cause = failure;
                cause != null && !(root instanceof SettingException);
                cause = cause.getCause()) {
            if (cause instanceof BindException wrong) {
                return wrong.getName()
                        + " has a value of the wrong form. docs/configuration.md describes every setting.";
            }
        }
        return String.valueOf(root.getMessage());
    }
}
