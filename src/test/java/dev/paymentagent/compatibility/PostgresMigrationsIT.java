package dev.paymentagent.compatibility;

import dev.paymentagent.testing.TestDatabases;

class PostgresMigrationsIT extends MigrationsTest {

    @Override
    String newDatabaseUrl() {
        return TestDatabases.newPostgresUrl();
    }
}
