package dev.paymentagent.provider.stripe;

import com.stripe.Stripe;
import dev.paymentagent.payment.SettingException;
import java.time.Clock;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "payments.provider", havingValue = "stripe")
public class StripeConfiguration {

    /** Read by hand, because Spring's report of a failed binding prints the value, and these are secrets. */
    @Bean
    StripeSettings stripeSettings(Environment settings) {
        String cap = settings.getProperty("payments.stripe.max-requests-per-second", "0")
                .strip();
        SettingException.require(cap.matches("[0-9]{1,9}"), StripeSettings.CAP_RULE);
        return new StripeSettings(
                settings.getProperty("payments.stripe.api-key", ""),
                settings.getProperty("payments.stripe.base-url", Stripe.LIVE_API_BASE),
                settings.getProperty("payments.stripe.webhook-secret"),
                Integer.parseInt(cap));
    }

    @Bean
    StripeProvider stripeProvider(StripeSettings settings) {
        return new StripeProvider(settings);
    }

    @Bean
    StripeWebhooks stripeWebhooks(StripeSettings settings, Clock clock) {
        return new StripeWebhooks(settings, clock);
    }
}
