package dev.paymentagent.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.testing.TestDatabases;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SqliteDriverTest {

    private static final String SELECT = "select n from numbers where n >= ? order by n";
    private static final String INSERT = "insert into numbers values (?)";

    private final TestDatabases.Store store = TestDatabases.create(TestDatabases.Kind.SQLITE);
    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        store.jdbc().sql("create table numbers (n integer unique)").update();
        store.jdbc().sql("insert into numbers values (1), (2), (3)").update();
        connection = store.dataSource().getConnection();
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
        store.close();
    }

    @Test
    void aStatementIsCompiledOnceAndKeepsNoValues() throws SQLException {
        PreparedStatement first = compiled("select ?");
        first.setString(1, "a secret");
        first.executeQuery();
        first.close();

        try (PreparedStatement second = compiled("select ?");
                ResultSet rows = second.executeQuery()) {
            assertThat(second).isSameAs(first);
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isNull();
        }
    }

    @Test
    void twoUsersOfTheSameSqlDoNotShareAStatement() throws SQLException {
        firstFrom(1);
        try (PreparedStatement outer = connection.prepareStatement(SELECT)) {
            outer.setInt(1, 1);
            List<Integer> seen = new ArrayList<>();
            for (ResultSet rows = outer.executeQuery(); rows.next(); ) {
                seen.addAll(List.of(rows.getInt(1), firstFrom(3)));
            }
            assertThat(seen).containsExactly(1, 3, 2, 3, 3, 3);
        }
    }

    @Test
    void rowsLeftUnreadDoNotHoldAnOldSnapshot() throws SQLException {
        PreparedStatement halfRead = compiled("select n from numbers");
        halfRead.executeQuery().next();
        halfRead.close();

        store.jdbc().sql(INSERT).param(0).update();

        assertThat(firstFrom(0)).isZero();
    }

    @Test
    void aStatementThatFailedCanBeUsedAgain() throws SQLException {
        assertThatThrownBy(() -> insert(1)).hasMessageContaining("UNIQUE");
        connection.createStatement().execute("pragma query_only = true");
        assertThatThrownBy(() -> insert(4)).hasMessageContaining("READONLY");
        connection.createStatement().execute("pragma query_only = false");

        insert(5);

        assertThat(firstFrom(4)).isEqualTo(5);
    }

    @Test
    void theLongestUnusedStatementIsFreed() throws SQLException {
        PreparedStatement oldest = compiled("select 0");
        oldest.close();
        for (int n = 1; n <= SqliteDriver.CACHE_SIZE; n++) {
            assertThat(oldest.isClosed()).isFalse();
            compiled("select " + n).close();
        }

        assertThat(oldest.isClosed()).isTrue();
    }

    private PreparedStatement compiled(String sql) throws SQLException {
        return connection.unwrap(org.sqlite.SQLiteConnection.class).prepareStatement(sql);
    }

    private int firstFrom(int least) throws SQLException {
        try (PreparedStatement select = connection.prepareStatement(SELECT)) {
            select.setInt(1, least);
            ResultSet rows = select.executeQuery();
            assertThat(rows.next()).isTrue();
            return rows.getInt(1);
        }
    }

    private void insert(int n) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
            insert.setInt(1, n);
            insert.executeUpdate();
        }
    }
}
