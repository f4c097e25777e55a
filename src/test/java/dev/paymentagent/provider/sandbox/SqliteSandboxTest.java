package dev.paymentagent.provider.sandbox;

import java.nio.file.Path;
import javax.sql.DataSource;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class SqliteSandboxTest extends JdbcSandboxContract {

    @TempDir
    Path folder;

    @Override
    DataSource database() {
        return new DriverManagerDataSource("jdbc:sqlite:" + folder.resolve("books.db"));
    }

    @Override
    boolean singleWriter() {
        return true;
    }
}
