package dev.paymentagent.app;

import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.ledger.LedgerSettings;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.env.Environment;

/** Lets shutdown wait as long as one payment can take, unless Spring's own shutdown timeout is set. */
@Configuration(proxyBeanMethods = false)
class GracefulShutdownConfiguration {

    private static final Duration COMMIT_MARGIN = Duration.ofSeconds(15);

    @Bean(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)
    DefaultLifecycleProcessor lifecycleProcessor(
            Environment environment, PolicyFactory policies, LedgerSettings settings) {
        // Every caller has the same deadlines.
        Duration longest = policies.defaultPolicy().longestRun().plus(settings.providerTimeout());
        Duration drainTime = Binder.get(environment)
                .bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                .orElseGet(() -> longest.plus(COMMIT_MARGIN));
        DefaultLifecycleProcessor processor = new DefaultLifecycleProcessor();
        processor.setTimeoutPerShutdownPhase(drainTime.toMillis());
        return processor;
    }
}
