package dev.paymentagent.provider.sandbox;

import dev.paymentagent.database.Transactions;
import java.time.Clock;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "payments.provider", havingValue = "sandbox", matchIfMissing = true)
class SandboxConfiguration {

    @Bean
    SandboxProvider sandboxProvider(JdbcClient jdbc, Transactions transactions, Clock clock) {
        return new SandboxProvider(new JdbcSandboxBooks(jdbc, transactions), clock);
    }
}
