package dev.paymentagent.circuit;

import dev.paymentagent.testing.TestDatabases.Kind;

class PostgresSharedCircuitIT extends SharedCircuitTest {

    @Override
    Kind database() {
        return Kind.POSTGRES;
    }
}
