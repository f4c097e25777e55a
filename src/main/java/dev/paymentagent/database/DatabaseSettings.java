package dev.paymentagent.database;

import dev.paymentagent.payment.SettingException;
import java.nio.file.Path;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;

/** @param dataDir the folder of the SQLite database, which is used unless {@code spring.datasource.url} is set */
@ConfigurationProperties("payments")
public record DatabaseSettings(@DefaultValue("./data") String dataDir) {
    public DatabaseSettings {
        SettingException.require(!dataDir.contains("${"), "payments.data-dir refers to a variable that is not set");
    }

    public Database database(DataSourceProperties source) {
        String url = source.getUrl();
        // Spring Boot's binder leaves a placeholder in place if its variable is not set.
        SettingException.require(
                !(url + source.getUsername() + source.getPassword()).contains("${"),
                "spring.datasource.url, .username or .password refers to a variable that is not set");
        return new Database(url == null || url.isBlank() ? "jdbc:sqlite:" + Path.of(dataDir, "payments.db") : url);
    }
}
