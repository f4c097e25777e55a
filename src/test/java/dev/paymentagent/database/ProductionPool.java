package dev.paymentagent.database;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;

/** Lets tests in other packages open a database exactly as the service does. */
public final class ProductionPool {

    private ProductionPool() {}

    public static HikariDataSource open(Database database) {
        return new DatabaseConfiguration().dataSource(database, new DataSourceProperties());
    }
}
