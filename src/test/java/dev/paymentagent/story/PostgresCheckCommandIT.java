package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.TestDatabases;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class PostgresCheckCommandIT extends AbstractCheckTest {

    @Test
    void anEmptyPostgresIsLeftEmpty() throws IOException {
        String url = TestDatabases.newPostgresUrl();

        assertThat(check(false, "spring.datasource.url=" + url).lines())
                .anyMatch(line -> line.startsWith("OK    database: It is empty"));
        assertThat(JdbcClient.create(new DriverManagerDataSource(url))
                        .sql("select count(*) from pg_tables where schemaname = 'public'")
                        .query(Long.class)
                        .single())
                .isZero();

        JdbcClient.create(new DriverManagerDataSource(url))
                .sql("create table orders (id integer)")
                .update();
        assertThat(check(false, "spring.datasource.url=" + url).lines())
                .anyMatch(line -> line.startsWith("FAIL  database: It holds tables"));
    }
}
