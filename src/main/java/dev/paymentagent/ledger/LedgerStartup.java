package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Database;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.PaymentProvider;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/** Checks at start-up that the database belongs to this provider, and frees what a crashed process was holding. */
@Component
public class LedgerStartup implements InitializingBean {

    /** How far back the provider is asked if an older database has no payment to go by. */
    private static final Duration UNKNOWN_AGE = Duration.ofDays(35);

    private boolean newDatabase;
    private InstallationRepository.@Nullable Identity identity;

    private final Transactions transactions;
    private final InstallationRepository installation;
    private final PaymentProvider provider;
    private final Database database;
    private final IdempotencyKeyRepository keys;
    private final CheckLedger checks;
    private final Ids ids;
    private final Clock clock;

    LedgerStartup(
            Transactions transactions,
            InstallationRepository installation,
            PaymentProvider provider,
            Database database,
            IdempotencyKeyRepository keys,
            CheckLedger checks,
            Ids ids,
            Clock clock) {
        this.transactions = transactions;
        this.installation = installation;
        this.provider = provider;
        this.database = database;
        this.keys = keys;
        this.checks = checks;
        this.ids = ids;
        this.clock = clock;
    }

    @Override
    public void afterPropertiesSet() {
        transactions.run(() -> {
            newDatabase = installation.require(provider.name(), provider.mode());
            Instant now = clock.instant();
            identity = installation.identify(ids.next("installation"), now, newDatabase ? now : now.minus(UNKNOWN_AGE));
            // On PostgreSQL, claims and leases may belong to a running replica, so they are left to expire.
            if (database.sqlite()) {
                keys.dropClaimsEndingBefore(Long.MAX_VALUE);
                checks.abandonAttempts();
            }
        });
    }

    boolean newDatabase() {
        return newDatabase;
    }

    InstallationRepository.Identity identity() {
        return requireNonNull(identity);
    }
}
