package dev.paymentagent.ledger;

import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.support.database.Database;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Checks that the database is this provider's, and after a crash frees what the dead process held. */
@Component
class LedgerStartup {

    LedgerStartup(
            Transactions transactions,
            InstallationRepository installation,
            PaymentProvider provider,
            Database database,
            IdempotencyKeyRepository keys,
            PaymentUpdates updates,
            PaymentSettings settings,
            Clock clock) {
        transactions.run(() -> {
            installation.require(provider.name(), provider.mode());
            // On PostgreSQL they may be a living replica's, so there they are left to run out.
            if (database.sqlite()) {
                keys.dropClaimsEndingBefore(Long.MAX_VALUE);
                updates.abandonAttempts(
                        clock.instant().plus(settings.reconciler().firstDelay()));
            }
        });
    }
}
