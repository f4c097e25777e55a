package dev.paymentagent.webhook;

import dev.paymentagent.testing.TestDatabases.Kind;

class PostgresWebhookDispatcherIT extends WebhookDispatcherTest {

    @Override
    Kind database() {
        return Kind.POSTGRES;
    }
}
