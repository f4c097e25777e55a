package dev.paymentagent.app;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.stereotype.Component;

/** Stops start-up if a {@code payments.*} name is not a setting. A misspelt limit would leave the default in force. */
@Component
class SettingNamesCheck implements BeanFactoryPostProcessor {

    /** Other variables are not checked, because platforms create names such as PAYMENTS_SERVICE_HOST. */
    private static final String CHECKED_VARIABLES = "(?i)payments_(limit|caller)s?_.*";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        ConfigurableEnvironment environment = beans.getBean(ConfigurableEnvironment.class);
        KnownSettings known = KnownSettings.of(beans);
        String provider = Binder.get(environment)
                .bindOrCreate("payments", AppSettings.class)
                .provider();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                for (String name : listed.getPropertyNames()) {
                    boolean misspelt = source instanceof SystemEnvironmentPropertySource
                            ? name.matches(CHECKED_VARIABLES) && !known.hasVariable(name)
                            : isChecked(name, provider) && !known.hasProperty(name);
                    SettingException.require(!misspelt, name + " is not a setting.");
                }
            }
        }
        SettingException.require(
                beans.getBeanNamesForType(PaymentProvider.class, true, false).length > 0,
                "payments.provider must be sandbox, stripe, none, or the name of a provider that you have added.");
    }

    /** An added provider may have any settings under its own name. */
    private static boolean isChecked(String name, String provider) {
        boolean ofAddedProvider = !provider.equals("stripe") && name.startsWith("payments." + provider + ".");
        return name.startsWith("payments.") && !ofAddedProvider;
    }
}
