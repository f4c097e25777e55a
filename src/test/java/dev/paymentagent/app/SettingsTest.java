package dev.paymentagent.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class SettingsTest {

    private static final String NOT_ONE_SETTING = "payments\\.(db\\S*|agents?|agent\\.prices|callers)(\\.<\\w+>)?";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            payments.limits.USD.per-paymnt=5            | payments.limits.USD.per-paymnt is not a setting
            payments.provider=paypal                    | payments.provider must be sandbox, stripe
            payments.limits.JPY.per-payment=5           | payments.limits.JPY.per-day must be set
            payments.limits.USD.per-day=-1              | payments.limits.USD.per-day must be from 0
            payments.default-currency=dollars           | payments.default-currency
            payments.provider-timeout=60s               | payments.provider-timeout must be shorter
            payments.trial-timeout=21s                  | payments.trial-timeout must not be longer
            payments.callers.a.key-sha256=my-secret     | payments.callers.a.key-sha256 must be 64 hex digits
            payments.callers.a.roles=client             | payments.callers.a.key-sha256 must be set
            payments.risk-agent=nobody                  | payments.risk-agent must be the name
            payments.preflight.verifier=enforce         | payments.preflight.verifier needs a model
            payments.agent.classes.reads.max-iterations=0 | payments.agent.classes.reads.max-iterations must be at least 1
            spring.datasource.url=jdbc:mysql://db/x     | spring.datasource.url must start with
            """)
    void aWrongSettingStopsStartUpAndIsNamed(String setting, String message) {
        assertThatThrownBy(() -> new TestService(setting, "logging.level.root=off").close())
                .satisfies(failure -> assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
                        .isInstanceOf(SettingException.class)
                        .hasMessageStartingWith(message)
                        .hasMessageNotContaining("my-secret"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "payments.dataDir",
                "payments.callers.my-agent.key-sha256[1]",
                "payments.callers.a.limits.usd.per_day",
                "payments.agent.prices[gpt-4.1].input-usd-per-million",
                "payments.agent.tools.find_payments.tool-failures",
                "payments.acme.api-key"
            })
    void springsSpellingsAndAnAddedProvidersOwnSettingsAreKnown(String setting) {
        assertThat(KnownSettings.known(setting, "acme")).isTrue();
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

    private static ApplicationContextRunner withVariable(String name) {
        return new ApplicationContextRunner()
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("variables", Map.of(name, "1"))))
                .withBean(PaymentProvider.class, () -> SandboxProvider.inMemory(new FakeClock()))
                .withBean(KnownSettings.class);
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
                .allMatch(name -> KnownSettings.known(name.replaceAll("<\\w+>", "x"), "acme"));
    }
}
