package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;

import com.stripe.model.PaymentIntent;
import com.stripe.net.ApiResource;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import dev.paymentagent.worker.WarmUp;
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

    @Bean
    WarmUp stripeWarmUp() {
        return () -> {
            requireNonNull(ApiResource.GSON.fromJson("{\"object\": \"payment_intent\"}", PaymentIntent.class));
            PaymentIntentCreateParams.builder().build().toMap();
            PaymentIntentConfirmParams.builder().build().toMap();
        };
    }
}
