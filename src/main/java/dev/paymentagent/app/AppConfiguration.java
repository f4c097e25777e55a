package dev.paymentagent.app;

import dev.paymentagent.admission.LoadLimits;
import dev.paymentagent.admission.LoadSettings;
import dev.paymentagent.payment.Ids;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.ZoneOffset;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({AppSettings.class, LoadSettings.class, TomcatServerProperties.class})
class AppConfiguration {

    @Bean
    Clock clock() {
        return Clock.tickMillis(ZoneOffset.UTC);
    }

    @Bean
    Ids ids(Clock clock) {
        return new Ids(clock, new SecureRandom());
    }

    @Bean
    LoadLimits loadLimits(LoadSettings settings, TomcatServerProperties tomcat) {
        return settings.limitsFor(tomcat.getThreads().getMax());
    }
}
