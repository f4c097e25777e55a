package dev.paymentagent.support.database;

import dev.paymentagent.payment.SettingException;
import java.nio.file.Path;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/** @param dataDir the folder of the SQLite database, which is used unless {@code spring.datasource.url} is set */
@ConfigurationProperties("payments")
public record DatabaseSettings(@DefaultValue("./data") String dataDir) {
    public DatabaseSettings {
        SettingException.require(!dataDir.contains("${"), "payments.data-dir refers to a variable that is not set");
    }

    public Database database(Environment environment) {
        String url = environment.getProperty("spring.datasource.url", "");
        return new Database(url.isBlank() ? "jdbc:sqlite:" + Path.of(dataDir, "payments.db") : url);
    }
}
