package dev.paymentagent.app;

import dev.paymentagent.agent.ModelWarmUp;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Task;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentResponse;
import dev.paymentagent.provider.stripe.StripeWarmUp;
import dev.paymentagent.web.RequestReader;
import java.util.Currency;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * Loads the classes that a first payment would otherwise wait seconds for. It runs on its own thread while Spring starts, calls
 * nothing outside the process, and stores nothing.
 */
public final class WarmUp implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final Logger log = LoggerFactory.getLogger(WarmUp.class);
    private static final String ORDER = "Process payment of $50";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        Environment settings = context.getEnvironment();
        boolean model = Stream.of("spring.ai.openai.api-key", "spring.ai.openai.base-url")
                .anyMatch(name -> StringUtils.hasText(settings.getProperty(name)));
        boolean stripe = "stripe".equals(settings.getProperty("payments.provider"));
        Thread thread = new Thread(() -> run(model, stripe), "warm-up");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler(
                (failed, cause) -> log.warn("The warm-up failed, so the first payment may be slow", cause));
        thread.start();
    }

    static void run(boolean model, boolean stripe) {
        if (model) {
            ModelWarmUp.run();
        }
        if (stripe) {
            StripeWarmUp.run();
        }
        RequestReader.bind(Json.MAPPER.createObjectNode().put("instruction", ORDER), PaymentRequest.class);
        Json.write(OrderReader.read(Redaction.apply(ORDER), Currency.getInstance("USD"))
                .reading());
        Stream.of(PaymentResponse.class, Task.class, Decision.class, RunEvent.class, CircuitSnapshot.class)
                .forEach(Json.MAPPER::writerFor);
    }
}
