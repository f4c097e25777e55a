package dev.paymentagent.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.SettingException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class DatabaseSettingsTest {
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withBean(JdbcClient.class, () -> JdbcClient.create(new DriverManagerDataSource()))
            .withUserConfiguration(DatabaseConfiguration.class);

    @Test
    void theDataFolderHoldsTheSqliteFile(@TempDir Path folder) {
        runner.withPropertyValues("payments.data-dir=" + folder)
                .run(context ->
                        assertThat(context.getBean(Database.class).file()).isEqualTo(folder.resolve("payments.db")));
    }

    @ParameterizedTest
    @CsvSource({
        "spring.datasource.url=jdbc:mysql://127.0.0.1:9/x, spring.datasource.url must start with",
        "spring.datasource.password=${UNSET_PASSWORD}, 'spring.datasource.url, .username or .password refers to'",
        "payments.data-dir=${UNSET_FOLDER}, payments.data-dir refers to a variable that is not set"
    })
    void aWrongValueIsNamed(String setting, String message) {
        runner.withPropertyValues(setting)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(SettingException.class)
                        .hasMessageStartingWith(message));
    }
}
