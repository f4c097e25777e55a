package dev.paymentagent.security;

import dev.paymentagent.admission.Admission;
import dev.paymentagent.admission.LoadLimits;
import dev.paymentagent.admission.RejectionCounter;
import dev.paymentagent.ledger.RestoreHold;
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
class AdmissionConfiguration {

    @Bean
    FilterRegistrationBean<AdmissionFilter> admissionFilter(
            Admission admission, RestoreHold hold, LoadLimits limits, RejectionCounter rejections, Clock clock) {
        return new FilterRegistrationBean<>(new AdmissionFilter(admission, hold, limits, rejections, clock));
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
