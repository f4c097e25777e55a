package dev.paymentagent.testing;

import dev.paymentagent.agent.FakeModel;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;

/** Points an {@link AbstractServiceTest} at a {@link FakeModel}, which tests can inject. */
public final class ModelInitializer implements ApplicationContextInitializer<GenericApplicationContext> {

    @Override
    public void initialize(GenericApplicationContext context) {
        FakeModel model = new FakeModel();
        context.registerBean(FakeModel.class, () -> model);
        ServiceInitializer.addSettings(
                context,
                "spring.ai.openai.base-url=" + model.url(),
                // At the default model's own price, a run's limit on tokens would always come before its limit on cost.
                "payments.agent.prices.gpt-6-luna.input-usd-per-million=2.50",
                "payments.agent.prices.gpt-6-luna.output-usd-per-million=10");
    }
}
