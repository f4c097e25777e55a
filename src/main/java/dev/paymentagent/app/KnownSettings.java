package dev.paymentagent.app;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.policy.ThresholdSettings;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.stereotype.Component;

/**
 * Stops start-up on a {@code payments.*} setting that nothing reads, since a misspelt limit would leave the default in
 * force. Of the environment only limits and callers are checked: platforms make names such as PAYMENTS_SERVICE_HOST.
 */
@Component
class KnownSettings implements BeanFactoryPostProcessor {

    private static final String LIMITS = "limits.*.(per-payment|per-day|approval-above)";
    private static final String THRESHOLDS = Arrays.stream(ThresholdSettings.class.getRecordComponents())
            .map(field -> field.getName().toLowerCase(Locale.ROOT))
            .collect(joining("|", "(", ")"));
    private static final String NAMES = String.join(
            "|",
            "data-dir|default-currency|provider|provider-timeout|trial-timeout|approval-expiry|retention",
            "risk-agent|rate-limit|max-requests|max-model-runs|workers.enabled|" + LIMITS,
            "stripe.(api-key|base-url|webhook-secret|max-requests-per-second)",
            "reconciler.(first-delay|max-checks)",
            "preflight.(verifier|max-invalid-reports)",
            "callers.*.((key-sha256|roles)(.*)?|customer|payment-method(-type)?|mandate|" + LIMITS + ")",
            "agents.*.(url|timeout|token|failed-task-counts)",
            "agent.((classes|tools).*.)?" + THRESHOLDS,
            "agent.(prompt|fallback-approval-above|token-limit-field)",
            "agent.prices.*.(input|output)-usd-per-million",
            "agent.fallback-model.(name|base-url|api-key|token-limit-field|reasoning-effort)",
            "workflows.(max-cost-usd|max-tokens|max-pause|concurrency)",
            "events.(url|secret)");
    private static final Pattern KNOWN =
            Pattern.compile(NAMES.replace("-", "").replace(".", "/").replace("*", "[^/]+"));
    /** An underscore can stand for a dot or a hyphen, so variables are compared with no separators at all. */
    private static final Pattern KNOWN_VARIABLE =
            Pattern.compile(NAMES.replaceAll("[-.]", "").replace("*", ".+"));

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        ConfigurableEnvironment settings = beans.getBean(ConfigurableEnvironment.class);
        String provider = settings.getProperty("payments.provider", "sandbox");
        settings.getPropertySources().stream()
                .filter(source -> !(source instanceof SystemEnvironmentPropertySource))
                .flatMap(source -> source instanceof EnumerablePropertySource<?> listed
                        ? Arrays.stream(listed.getPropertyNames())
                        : Stream.empty())
                .filter(name -> name.startsWith("payments."))
                .forEach(name -> SettingException.require(known(name, provider), name + " is not a setting."));
        settings.getPropertySources().stream()
                .flatMap(source -> source instanceof SystemEnvironmentPropertySource variables
                        ? Arrays.stream(variables.getPropertyNames())
                        : Stream.empty())
                .forEach(name -> SettingException.require(!misspelt(name), name + " is not a setting."));
        SettingException.require(
                beans.getBeanNamesForType(PaymentProvider.class, true, false).length > 0,
                "payments.provider must be sandbox, stripe, or the name of a provider that you have added.");
    }

    private static boolean misspelt(String variable) {
        String name = variable.toLowerCase(Locale.ROOT);
        return name.matches("payments_(limit|caller)s?_.*")
                && !KNOWN_VARIABLE
                        .matcher(name.substring("payments".length()).replaceAll("[_-]", ""))
                        .matches();
    }

    static boolean known(String setting, String provider) {
        ConfigurationPropertyName name = ConfigurationPropertyName.adapt(setting, '.');
        String path = IntStream.range(1, name.getNumberOfElements())
                .mapToObj(index -> name.getElement(index, Form.UNIFORM))
                .collect(joining("/"));
        boolean addedProvidersOwn = !provider.equals("stripe") && setting.startsWith("payments." + provider + ".");
        return addedProvidersOwn || KNOWN.matcher(path).matches();
    }
}
