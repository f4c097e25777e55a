package dev.paymentagent.benchmark;

import com.stripe.StripeClient;
import com.stripe.exception.StripeException;
import com.stripe.param.PaymentIntentCreateParams;
import java.math.BigDecimal;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.client.circuitbreaker.CircuitBreaker;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/**
 * What one would write instead of adopting the service: a ChatClient, a tool in a circuit breaker, and nothing stored.
 * The profile keeps it out of the service's component scan.
 */
@Profile(BaselineApplication.PROFILE)
@EnableAutoConfiguration
@RestController
public class BaselineApplication {

    static final String PROFILE = "tutorial";
    static final String PAID = "The payment succeeded.";
    static final String UNAVAILABLE = "The payment service is temporarily unavailable. Please try again later.";

    record Order(String instruction) {}

    private final ChatClient chat;

    BaselineApplication(ChatClient.Builder builder, CircuitBreakerFactory<?, ?> breakers, Environment settings) {
        StripeClient stripe = StripeClient.builder()
                .setApiKey(settings.getRequiredProperty("payments.stripe.api-key"))
                .setApiBase(settings.getRequiredProperty("payments.stripe.base-url"))
                .build();
        chat = builder.defaultSystem("You are a payment assistant. Use the tool to process payments.")
                .defaultTools(new PaymentTools(breakers.create("paymentService"), stripe))
                .build();
    }

    public static void main(String[] args) {
        SpringApplication.run(BaselineApplication.class, args);
    }

    @PostMapping("/payments")
    String pay(@RequestBody Order order) {
        return chat.prompt().user(order.instruction()).call().content();
    }

    record PaymentTools(CircuitBreaker breaker, StripeClient stripe) {

        @Tool(name = "process_payment", description = "Process a payment")
        String processPayment(BigDecimal amount, String currency) {
            return breaker.run(() -> charge(amount, currency), failure -> UNAVAILABLE);
        }

        private String charge(BigDecimal amount, String currency) {
            var params = PaymentIntentCreateParams.builder()
                    .setAmount(amount.movePointRight(2).longValueExact())
                    .setCurrency(currency)
                    .setCustomer("cus_1")
                    .setPaymentMethod("pm_1")
                    .setOffSession(true)
                    .setConfirm(true);
            try {
                String status =
                        stripe.v1().paymentIntents().create(params.build()).getStatus();
                return status.equals("succeeded") ? PAID : status;
            } catch (StripeException failure) {
                throw new IllegalStateException(failure);
            }
        }
    }
}
