package dev.paymentagent.database;

import dev.paymentagent.testing.TestDatabases.Kind;

class PostgresTransactionsIT extends TransactionsTest {

    @Override
    Kind database() {
        return Kind.POSTGRES;
    }
}
