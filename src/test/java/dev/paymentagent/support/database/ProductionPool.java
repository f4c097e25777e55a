package dev.paymentagent.support.database;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.mock.env.MockEnvironment;

/** Lets tests in other packages open a database exactly as the service does. */
public final class ProductionPool {

    private ProductionPool() {}

    public static HikariDataSource open(Database database) {
        return new DatabaseConfiguration().dataSource(database, new MockEnvironment());
    }
}
