package dev.paymentagent.testing;

import static org.springframework.test.context.support.TestPropertySourceUtils.INLINED_PROPERTIES_PROPERTY_SOURCE_NAME;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/**
 * Gives an {@link AbstractServiceTest} its own data folder, a {@link FakeClock} and a {@link TestService} bean. It hides the
 * machine's environment variables, so that a test cannot reach a developer's database, model or Stripe account.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class ServiceInitializer implements ApplicationContextInitializer<GenericApplicationContext> {

    @Override
    public void initialize(GenericApplicationContext context) {
        FakeClock clock = new FakeClock();
        Path folder = TestDatabases.temporaryFolder();
        context.getEnvironment()
                .getPropertySources()
                .remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
        addSettings(context, "payments.data-dir=" + folder);
        context.registerBean("fakeClock", FakeClock.class, () -> clock, bean -> bean.setPrimary(true));
        context.getBeanFactory().registerSingleton("testService", new TestService(context, clock, folder));
    }

    /** Each setting is {@code name=value}. A test's {@code @TestPropertySource} overrides these. */
    public static void addSettings(GenericApplicationContext context, String... settings) {
        var source = new MapPropertySource(settings[0], new LinkedHashMap<>(TestService.byName(settings)));
        context.getEnvironment().getPropertySources().addAfter(INLINED_PROPERTIES_PROPERTY_SOURCE_NAME, source);
    }
}
