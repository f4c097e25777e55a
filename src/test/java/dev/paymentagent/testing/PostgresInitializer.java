package dev.paymentagent.testing;

import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;

/** Gives an {@link AbstractServiceTest} an empty PostgreSQL database in place of SQLite. */
public final class PostgresInitializer implements ApplicationContextInitializer<GenericApplicationContext> {

    @Override
    public void initialize(GenericApplicationContext context) {
        ServiceInitializer.addSettings(context, "spring.datasource.url=" + TestDatabases.newPostgresUrl());
    }
}
