package dev.paymentagent.web;

import dev.paymentagent.metrics.TurnedAway;
import dev.paymentagent.settings.LoadLimits;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
class AdmissionConfiguration {

    /** Runs after Spring Security, so it knows the caller, and a request with a wrong key takes no place. */
    @Bean
    FilterRegistrationBean<Admission> admission(
            LoadLimits limits, TurnedAway turnedAway, MeterRegistry meters, Clock clock) {
        return new FilterRegistrationBean<>(new Admission(limits, turnedAway, meters, clock));
    }

    @Bean(initMethod = "install")
    AnonymousLog anonymousLog(Clock clock) {
        return new AnonymousLog(clock);
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> anonymousRequests(
            Doorkeeper doorkeeper, AnonymousLog log, LoadLimits limits, TomcatServerProperties server) {
        int spareThreads = server.getThreads().getMax() - limits.maxRequests();
        return tomcat -> tomcat.addEngineValves(new AnonymousRequests(doorkeeper, log, spareThreads));
    }
}
