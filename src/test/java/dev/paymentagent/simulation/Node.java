package dev.paymentagent.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.admission.LoadLimits;
import dev.paymentagent.agent.AgentSettings;
import dev.paymentagent.agent.ChargeLookups;
import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.agent.PolicySettings;
import dev.paymentagent.agent.ThresholdSettings;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.TestCircuits;
import dev.paymentagent.database.Database;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.LedgerStartup;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.processing.ChargeFinder;
import dev.paymentagent.webhook.EventPublisher;
import dev.paymentagent.workflow.WorkflowRunner;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.lang.reflect.Constructor;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.mock.env.MockEnvironment;
import tools.jackson.databind.node.ObjectNode;

/** One process of the service below HTTP. Its real classes are wired by their constructors, much faster than Spring. */
final class Node {

    static final int PER_PAYMENT = 90;
    static final int PER_DAY = 300;
    static final int APPROVAL_ABOVE = 60;

    private static final Settings SETTINGS = settings(APPROVAL_ABOVE, "shop", "app", "boss", "chief", "desk");
    private static final Settings WITHOUT_APP = settings(APPROVAL_ABOVE, "shop", "boss", "chief", "desk");

    private static final Settings WITH_BANK = settings(APPROVAL_ABOVE, "shop", "boss", "desk")
            .and(Map.of("payments.bank.iban", BankHistory.OURS, "payments.bank.name", "Us"));
    private static final Validator VALIDATOR =
            Validation.buildDefaultValidatorFactory().getValidator();

    final ProcessState process;
    private final Settings settings;
    private final Map<Class<?>, Object> beans = new HashMap<>();

    /** The replica at which the admin works. It never fails, and the others learn of its changes only from the database. */
    static Node faultless(SharedEnvironment env) {
        return new Node(env, PlantedBug.NONE, false, movement -> {});
    }

    /** It has the planted bug, but never crashes or stalls. */
    static Node withBugOnly(SharedEnvironment env) {
        return new Node(env, env.bug, false, movement -> {});
    }

    /** @param alone whether it is told that it is the database's only process, as on SQLite */
    static Node withFaults(SharedEnvironment env, boolean alone, Consumer<Movement> onRequest) {
        Node node = new Node(env, env.bug, alone, onRequest);
        node.process.hasStarted();
        return node;
    }

    private Node(SharedEnvironment env, PlantedBug bug, boolean alone, Consumer<Movement> onRequest) {
        process = new ProcessState(env.chance, env.scheduler);
        settings = env.bug == PlantedBug.APPROVAL_THRESHOLD_IGNORED
                ? settings(PER_PAYMENT, "shop", "app", "boss", "chief", "desk")
                : env.hasBank ? WITH_BANK : env.appRemoved ? WITHOUT_APP : SETTINGS;
        DataSource ledger = env.database.seenBy(process, bug, true);
        DataSource circuitRows = env.database.seenBy(process, bug, false);
        EventPublisher eventPublisher = (topic, data) -> {};
        beans.put(Clock.class, env.clock);
        beans.put(Ids.class, new Ids(env.clock, env.chance.random));
        beans.put(Database.class, new Database(alone ? "jdbc:sqlite:" : "jdbc:postgresql:"));
        beans.put(JdbcClient.class, JdbcClient.create(ledger));
        beans.put(Transactions.class, transactions(ledger));
        beans.put(EventPublisher.class, eventPublisher);
        beans.put(MeterRegistry.class, new CompositeMeterRegistry());
        beans.put(ObjectProvider.class, new StaticListableBeanFactory().getBeanProvider(Object.class));
        beans.put(LoadLimits.class, new LoadLimits(3, 100, 0));
        // Transactions run one at a time here, so none needs PostgreSQL's locks.
        beans.put(Locks.class, new Locks(bean(JdbcClient.class), new Database("jdbc:sqlite:")));
        beans.put(Validator.class, VALIDATOR);
        beans.put(Environment.class, new MockEnvironment());
        beans.put(PaymentProvider.class, new FaultyProvider(process, env.books, env.bug, onRequest));
        beans.put(ChatModelClient.class, new WrongModel(process, env.chance));
        beans.put(
                PolicyFactory.class,
                new PolicyFactory(
                        bean(PolicySettings.class),
                        bean(MoneySettings.class),
                        bean(AgentSettings.class),
                        bean(ThresholdSettings.class),
                        Map.of(CircuitSnapshot.CHAT_MODEL, "wrong"),
                        Map.of()) {
                    @Override
                    public Policy policyFor(String caller, Powers powers) {
                        Policy policy = super.policyFor(caller, powers);
                        return env.bug == PlantedBug.MODEL_IS_TRUSTED ? trustingTheModel(policy) : policy;
                    }
                });
        var breakers = TestCircuits.registry();
        beans.put(CircuitBreakerFactory.class, TestCircuits.factory(breakers));
        beans.put(
                CircuitRegistry.class,
                TestCircuits.create(env.clock, JdbcClient.create(circuitRows), transactions(circuitRows), breakers));
        beans.put(ChargeLookups.class, bean(ChargeFinder.class));
        bean(LedgerStartup.class).afterPropertiesSet();
        bean(RestoreHold.class).noteStart(env.clock.instant());
        bean(CallerRegistry.class).afterPropertiesSet();
        bean(PolicyRegistry.class).afterPropertiesSet();
        bean(WorkflowRunner.class).afterPropertiesSet();
    }

    <T> T bean(Class<T> type) {
        if (type.isAnnotationPresent(ConfigurationProperties.class)) {
            return settings.bound(type);
        }
        if (!beans.containsKey(type)) {
            assertThat(type.getDeclaredConstructors())
                    .as("constructors of %s; with none or several, add a bean above", type)
                    .hasSize(1);
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            Object[] needs =
                    Stream.of(constructor.getParameterTypes()).map(this::bean).toArray();
            beans.put(type, BeanUtils.instantiateClass(constructor, needs));
        }
        return type.cast(beans.get(type));
    }

    Caller caller(String name) {
        return bean(CallerRegistry.class).named(name).orElseThrow();
    }

    private static Policy trustingTheModel(Policy policy) {
        ObjectNode json = Json.MAPPER.valueToTree(policy);
        return Json.MAPPER.treeToValue(json.put("trust_model", "supported"), Policy.class);
    }

    private static Transactions transactions(DataSource database) {
        return new Transactions(new JdbcTransactionManager(database), false);
    }

    private static Settings settings(int approvalAbove, String... callers) {
        Map<String, Object> given = new HashMap<>();
        given.put("payments.limits.USD.per-payment", PER_PAYMENT);
        given.put("payments.limits.USD.per-day", PER_DAY);
        given.put("payments.limits.USD.approval-above", approvalAbove);
        given.put("payments.reconciler.max-checks", 3);
        // With these two, most of the shop's payments would wait for approval.
        given.put("payments.callers.shop.duplicate-window", "PT0S");
        given.put("payments.callers.desk.duplicate-window", "PT0S");
        given.put("payments.callers.desk.checkout-refunds", "P90D");
        given.put("payments.payees.cooling-off", "PT0S");
        given.put("payments.reconciliation.look-ups-per-second", 1_000_000);
        for (String name : callers) {
            String prefix = "payments.callers." + name;
            given.put(prefix + ".key-sha256", Sha256.of(name));
            given.put(prefix + ".roles", name.equals("boss") || name.equals("chief") ? "approver,operator" : "client");
            given.put(prefix + ".customer", "cus_" + name);
            given.put(prefix + ".payment-method", "pm_" + name);
        }
        return new Settings(given, new ConcurrentHashMap<>());
    }

    /** Binding is slow, so each record is bound once for all seeds. */
    private record Settings(Map<String, Object> given, Map<Class<?>, Object> records) {
        Settings and(Map<String, Object> more) {
            Map<String, Object> all = new HashMap<>(given);
            all.putAll(more);
            return new Settings(all, new ConcurrentHashMap<>());
        }

        <T> T bound(Class<T> type) {
            String prefix = type.getAnnotation(ConfigurationProperties.class).value();
            return type.cast(records.computeIfAbsent(
                    type, unused -> new Binder(new MapConfigurationPropertySource(given)).bindOrCreate(prefix, type)));
        }
    }
}
