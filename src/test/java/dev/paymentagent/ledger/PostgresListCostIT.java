package dev.paymentagent.ledger;

import dev.paymentagent.testing.TestDatabases.Kind;

class PostgresListCostIT extends ListCostTest {

    @Override
    Kind database() {
        return Kind.POSTGRES;
    }
}
