package dev.paymentagent.workflow;

import dev.paymentagent.testing.TestDatabases;

class PostgresWorkflowTest extends WorkflowContract {

    @Override
    String[] database() {
        return new String[] {"spring.datasource.url=" + TestDatabases.newPostgresUrl()};
    }
}
