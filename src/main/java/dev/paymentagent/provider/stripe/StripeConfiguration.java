package dev.paymentagent.provider.stripe;

import java.time.Clock;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "payments.provider", havingValue = "stripe")
@EnableConfigurationProperties(StripeSettings.class)
class StripeConfiguration {

    @Bean
    StripeProvider stripeProvider(StripeSettings settings) {
        StripeTransport.requireNoResending();
        return new StripeProvider(settings);
    }

    @Bean
    @Lazy
    StripeCheck stripeCheck(StripeSettings settings) {
        return new StripeCheck(settings);
    }

    @Bean
    StripeWebhooks stripeWebhooks(StripeSettings settings, Clock clock) {
        return new StripeWebhooks(settings, clock);
    }
}
