package dev.paymentagent.provider.none;

import dev.paymentagent.payment.PaymentProvider;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** A service that has a bank account and callers is in real use. It must not fall back to the sandbox, which would pretend to pay. */
final class BankOnlyDefault implements EnvironmentPostProcessor {
    @Override
    public void postProcessEnvironment(ConfigurableEnvironment settings, SpringApplication application) {
        if (settings.containsProperty("payments.bank.iban")
                && (hasAnyUnder("payments.callers", settings) || hasAnyUnder("payments.sso.groups", settings))) {
            settings.getPropertySources()
                    .addLast(new MapPropertySource("bankOnly", Map.of("payments.provider", PaymentProvider.NONE)));
        }
    }

    private static boolean hasAnyUnder(String prefix, ConfigurableEnvironment settings) {
        return StreamSupport.stream(ConfigurationPropertySources.get(settings).spliterator(), false)
                .anyMatch(source -> source.containsDescendantOf(ConfigurationPropertyName.of(prefix))
                        == ConfigurationPropertyState.PRESENT);
    }
}
