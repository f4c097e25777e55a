package dev.paymentagent.database;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.SettingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The configured database: a SQLite file, or PostgreSQL. */
public record Database(String url) {

    private static final String SQLITE = "jdbc:sqlite:";

    public Database {
        SettingException.require(
                url.startsWith(SQLITE) || url.startsWith("jdbc:postgresql:"),
                "spring.datasource.url must start with jdbc:postgresql: or jdbc:sqlite:");
    }

    /** If true, this process is the only user of the database, so no other replica can hold a lease in it. */
    public boolean sqlite() {
        return url.startsWith(SQLITE);
    }

    /** Whether this user may write the SQLite file and the files beside it, or create them. */
    public boolean canBeWritten() {
        Path folder = requireNonNull(file().toAbsolutePath().getParent());
        while (!Files.exists(folder)) {
            folder = requireNonNull(folder.getParent());
        }
        return Files.isDirectory(folder)
                && Files.isWritable(folder)
                && (!Files.exists(file()) || Files.isWritable(file()));
    }

    public String notWritable() {
        return "This user cannot write " + file().toAbsolutePath().normalize()
                + " or its folder. Give it write access, or choose another payments.data-dir.";
    }

    public Path file() {
        return Path.of(url.substring(SQLITE.length()).replaceFirst("^file:", "").replaceFirst("\\?.*", ""));
    }
}
