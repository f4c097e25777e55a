package dev.paymentagent.support.database;

import dev.paymentagent.testing.TestDatabases.Kind;

class PostgresTransactionsIT extends TransactionsTest {

    @Override
    Kind database() {
        return Kind.POSTGRES;
    }
}
