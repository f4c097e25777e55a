package dev.paymentagent.ledger;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.support.database.Database;
import dev.paymentagent.support.database.Transactions;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/** Checks at start-up that the database belongs to this provider, and frees what a crashed process was holding. */
@Component
public class LedgerStartup implements InitializingBean {

    private final Transactions transactions;
    private final InstallationRepository installation;
    private final PaymentProvider provider;
    private final Database database;
    private final IdempotencyKeyRepository keys;
    private final CheckSchedule checks;

    LedgerStartup(
            Transactions transactions,
            InstallationRepository installation,
            PaymentProvider provider,
            Database database,
            IdempotencyKeyRepository keys,
            CheckSchedule checks) {
        this.transactions = transactions;
        this.installation = installation;
        this.provider = provider;
        this.database = database;
        this.keys = keys;
        this.checks = checks;
    }

    @Override
    public void afterPropertiesSet() {
        transactions.run(() -> {
            installation.require(provider.name(), provider.mode());
            // On PostgreSQL, claims and leases may belong to a running replica, so they are left to expire.
            if (database.sqlite()) {
                keys.dropClaimsEndingBefore(Long.MAX_VALUE);
                checks.abandonAttempts();
            }
        });
    }
}
