package dev.paymentagent.security;

import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.support.LoadLimits;
import dev.paymentagent.support.load.CallerTurns;
import dev.paymentagent.support.metrics.RejectionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Registers the limits on callers and on requests with no key. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
class LoadSheddingConfiguration {

    /** Runs after Spring Security, so it knows the caller, and a request with a wrong key takes no permit. */
    @Bean
    FilterRegistrationBean<LoadSheddingFilter> loadSheddingFilter(
            LoadLimits limits, CallerTurns turns, RejectionCounter rejections, MeterRegistry meters, Clock clock) {
        return new FilterRegistrationBean<>(new LoadSheddingFilter(limits, turns, rejections, meters, clock));
    }

    @Bean
    FilterRegistrationBean<RestoreHoldFilter> restoreHoldFilter(RestoreHold hold) {
        return new FilterRegistrationBean<>(new RestoreHoldFilter(hold));
    }

    @Bean(initMethod = "install")
    AnonymousLogFilter anonymousLog(Clock clock) {
        return new AnonymousLogFilter(clock);
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> anonymousRequests(
            ApiKeyAuthenticator authenticator,
            AnonymousLogFilter log,
            LoadLimits limits,
            TomcatServerProperties server) {
        int spareThreads = server.getThreads().getMax() - limits.maxRequests();
        return tomcat -> tomcat.addEngineValves(new AnonymousRequestValve(authenticator, log, spareThreads));
    }
}
