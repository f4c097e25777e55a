package dev.paymentagent.story;

import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.ServiceInitializer;
import dev.paymentagent.testing.TestService;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;

/** Points the service at a {@link FakeStripe}, which tests can inject. It shares the service's clock. */
public final class StripeInitializer implements ApplicationContextInitializer<GenericApplicationContext> {

    @Override
    public void initialize(GenericApplicationContext context) {
        FakeStripe stripe = new FakeStripe(context.getBeanFactory().getBean("testService", TestService.class).clock);
        context.registerBean(FakeStripe.class, () -> stripe);
        ServiceInitializer.addSettings(context, StripeFixture.settings(stripe));
    }
}
