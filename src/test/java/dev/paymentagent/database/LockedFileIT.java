package dev.paymentagent.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.testing.TestDatabases;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.TransactionException;

class LockedFileIT {

    @Test
    void writesWorkAgainOnceAnotherProgramLetsGoOfTheFile() throws SQLException {
        String url = TestDatabases.newSqliteUrl();
        try (TestDatabases.Store store = TestDatabases.open(url)) {
            Runnable write = () -> store.transactions()
                    .run(() -> store.jdbc()
                            .sql("insert into outbox (id, body) values ('evt_1', '')")
                            .update());
            try (Connection other = DriverManager.getConnection(url);
                    Statement statement = other.createStatement()) {
                statement.execute("begin immediate");
                assertThatThrownBy(write::run).isInstanceOf(TransactionException.class);
            }

            write.run();

            assertThat(store.jdbc()
                            .sql("select id from outbox")
                            .query(String.class)
                            .list())
                    .containsExactly("evt_1");
        }
    }
}
