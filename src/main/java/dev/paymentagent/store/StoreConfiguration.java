package dev.paymentagent.store;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.transaction.PlatformTransactionManager;

@Configuration(proxyBeanMethods = false)
public class StoreConfiguration {

    private static final int WAIT_SECONDS = 3;

    @Bean
    Database database(Environment settings) {
        String url = settings.getProperty("spring.datasource.url", "");
        Path file = Path.of(settings.getProperty("payments.data-dir", "./data"), "payments.db");
        return new Database(url.isBlank() ? "jdbc:sqlite:" + file : url);
    }

    @Bean
    AutoCloseable folderLock(Database database) throws IOException {
        return database.sqlite() ? new FolderLock(database.file()) : () -> {};
    }

    @Bean
    @DependsOn("folderLock")
    @ConfigurationProperties("spring.datasource.hikari")
    HikariDataSource dataSource(Database database, Environment settings) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("ledger");
        pool.setJdbcUrl(database.url());
        // A dead database must become a 503 within seconds.
        pool.setConnectionTimeout(WAIT_SECONDS * 1000L);
        pool.setValidationTimeout(1000);
        if (database.sqlite()) {
            pool.setDataSource(
                    new SimpleDriverDataSource(new SqliteDriver(), database.url(), pool.getDataSourceProperties()));
            pool.addDataSourceProperty("journal_mode", "WAL");
            pool.addDataSourceProperty("synchronous", "FULL");
            pool.addDataSourceProperty("busy_timeout", String.valueOf(WAIT_SECONDS * 1000));
            pool.addDataSourceProperty("transaction_mode", "IMMEDIATE");
            // Each savepoint's undo log would otherwise spill to a temporary file.
            pool.addDataSourceProperty("temp_store", "MEMORY");
            pool.addDataSourceProperty("jdbc.get_generated_keys", "false");
            pool.setExceptionOverride(new DropWhenBusy());
        } else {
            pool.setUsername(settings.getProperty("spring.datasource.username"));
            pool.setPassword(settings.getProperty("spring.datasource.password"));
            pool.addDataSourceProperty("connectTimeout", String.valueOf(WAIT_SECONDS));
            pool.addDataSourceProperty("socketTimeout", String.valueOf(2 * WAIT_SECONDS));
            // Row values, which can hold users' text, stay out of error messages.
            pool.addDataSourceProperty("logServerErrorDetail", "false");
        }
        return pool;
    }

    @Bean
    Transactions transactions(PlatformTransactionManager manager, Database database) {
        return new Transactions(manager, database.sqlite());
    }
}
