package dev.paymentagent.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.PaymentAgentApplication;
import dev.paymentagent.agent.ModelConfiguration;
import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class SettingsTest {

    private static final String NOT_ONE_SETTING = "payments\\.(db\\S*|agents?|agent\\.prices|callers)(\\.<\\w+>)?";

    @ConfigurationPropertiesScan(basePackageClasses = PaymentAgentApplication.class)
    static class AllSettings {}

    /** Binds and checks every setting as start-up does, with no database and no web server. */
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withUserConfiguration(
                    AllSettings.class, SettingNamesCheck.class, ModelConfiguration.class, PolicyFactory.class)
            .withPropertyValues("spring.ai.openai.api-key=", "spring.ai.openai.base-url=")
            .withBean(DefaultPolicy.class);

    private final ApplicationContextRunner withProvider =
            runner.withBean(PaymentProvider.class, () -> SandboxProvider.inMemory(new FakeClock()));

    record DefaultPolicy(PolicyFactory policies) implements InitializingBean {
        @Override
        public void afterPropertiesSet() {
            policies.defaultPolicy();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            payments.limits.USD.per-paymnt=5            | payments.limits.USD.per-paymnt is not a setting
            payments.limits.JPY.per-payment=5           | payments.limits.JPY.per-day must be set
            payments.limits.USD.per-day=-1              | payments.limits.USD.per-day must be from 0
            payments.default-currency=dollars           | payments.default-currency
            payments.trial-timeout=21s                  | payments.trial-timeout must not be longer
            payments.callers.a.key-sha256=my-secret     | payments.callers.a.key-sha256 must be 64 hex digits
            payments.callers.a.roles=client             | payments.callers.a.key-sha256 must be set
            payments.payees.cooling-off=24              | payments.payees.cooling-off must be a duration
            payments.approval-reminder=24h              | payments.approval-reminder must be shorter
            payments.sso.groups.client=staff            | payments.sso.groups cannot give the client role
            payments.public-url=pay.example.com         | payments.public-url must be an http
            payments.events.slack-url=my-secret         | payments.events.slack-url must be an http
            payments.risk-agent=nobody                  | payments.risk-agent must be the name
            payments.preflight.verifier=enforce         | payments.preflight.verifier needs a model
            payments.agent.classes.reads.max-iterations=0 | payments.agent.classes.reads.max-iterations must be at least 1
            payments.workflows.concurency=2             | payments.workflows.concurency is not a setting
            payments.stripe.apikeys=x                   | payments.stripe.apikeys is not a setting
            payments.limits.USD=5                       | payments.limits.USD is not a setting
            """)
    void aWrongSettingStopsStartUpAndIsNamed(String setting, String message) {
        withProvider
                .withPropertyValues(setting)
                .run(context -> assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                        .isInstanceOf(SettingException.class)
                        .hasMessageStartingWith(message)
                        .hasMessageNotContaining("my-secret"));
    }

    @Test
    void aProviderThatDoesNotExistStopsStartUp() {
        runner.withPropertyValues("payments.provider=paypal")
                .run(context -> assertThat(context)
                        .getFailure()
                        .isInstanceOf(SettingException.class)
                        .hasMessageStartingWith("payments.provider must be sandbox, stripe"));
    }

    /** This rule needs the circuits, so it starts the service. */
    @Test
    void aProviderTimeoutAsLongAsTheCooldownStopsStartUp() {
        assertThatThrownBy(() -> new TestService("payments.provider-timeout=60s", "logging.level.root=off").close())
                .rootCause()
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith("payments.provider-timeout must be shorter");
    }

    @Test
    void anAddedProviderMayHaveSettingsOfItsOwnAndStripesAreNotChecked() {
        withProvider
                .withPropertyValues("payments.provider=acme", "payments.acme.api-key=x", "payments.stripe.api-key=x")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "payments.dataDir",
                "payments.callers.my-agent.key-sha256[1]",
                "payments.callers.a.limits.usd.per_day",
                "payments.agent.prices[gpt-4.1].input-usd-per-million",
                "payments.agent.tools.find_payments.tool-failures"
            })
    void springsSpellingsAreKnown(String setting) {
        assertThat(known().hasProperty(setting)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PAYMENTS_LIMITS_USD_PER_DAYS",
                "PAYMENTS_LIMIT_USD_PERDAY",
                "PAYMENTS_LIMITS_PER_DAY",
                "PAYMENTS_CALLERS_SHOP_LIMIT_USD_PER_DAY",
                "PAYMENTS_CALLERS_SHOP_ROLE"
            })
    void aMisspeltLimitOrCallerInTheEnvironmentStopsStartUp(String variable) {
        withVariable(variable)
                .run(context -> assertThat(context).getFailure().hasMessage(variable + " is not a setting."));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PAYMENTS_LIMITS_USD_PERDAY",
                "PAYMENTS_CALLERS_SHOP_LIMITS_USD_PER_DAY",
                "PAYMENTS_CALLERS_SHOP_KEY_SHA256",
                "PAYMENTS_CALLERS_SHOP_KEYSHA256_0_",
                "PAYMENTS_SERVICE_HOST"
            })
    void springsSpellingsAndAPlatformsOwnVariablesAreLetThrough(String variable) {
        withVariable(variable).run(context -> assertThat(context).hasNotFailed());
    }

    /** Binds nothing, so that only the variable's name matters. */
    private ApplicationContextRunner withVariable(String name) {
        return new ApplicationContextRunner()
                .withUserConfiguration(
                        AllSettings.class, SettingNamesCheck.class, LazyInitializationBeanFactoryPostProcessor.class)
                .withBean(PaymentProvider.class, () -> SandboxProvider.inMemory(new FakeClock()))
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("variables", Map.of(name, "1"))));
    }

    private static KnownSettings known() {
        try (var context = new AnnotationConfigApplicationContext(AllSettings.class)) {
            return KnownSettings.of(context.getBeanFactory());
        }
    }

    @Test
    void everySettingInTheManualIsKnown() throws IOException {
        Pattern setting = Pattern.compile("`(payments\\.[a-z][\\w.<>-]*[\\w>])[`=]");
        List<String> documented = new ArrayList<>();
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                setting.matcher(Files.readString(page)).results().forEach(found -> documented.add(found.group(1)));
            }
        }

        assertThat(documented)
                .hasSizeGreaterThan(30)
                .filteredOn(name -> !name.matches(NOT_ONE_SETTING))
                .map(name -> name.replaceAll("<\\w+>", "x"))
                .filteredOn(name -> !name.startsWith("payments.acme."))
                .allMatch(known()::hasProperty);
    }
}
