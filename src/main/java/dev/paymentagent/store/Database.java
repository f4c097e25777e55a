package dev.paymentagent.store;

import dev.paymentagent.payment.SettingException;
import java.nio.file.Path;

/** Which database the settings name: a SQLite file, or PostgreSQL. */
public record Database(String url) {

    private static final String SQLITE = "jdbc:sqlite:";

    public Database {
        SettingException.require(
                url.startsWith(SQLITE) || url.startsWith("jdbc:postgresql:"),
                "spring.datasource.url must start with jdbc:postgresql: or jdbc:sqlite:");
    }

    /** True when this process is the database's only user, so no work in it can be another's. */
    public boolean sqlite() {
        return url.startsWith(SQLITE);
    }

    Path file() {
        return Path.of(url.substring(SQLITE.length()).replaceFirst("^file:", "").replaceFirst("\\?.*", ""));
    }
}
