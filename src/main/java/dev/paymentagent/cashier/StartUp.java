package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Installation;
import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.settings.PaymentSettings;
import dev.paymentagent.store.Database;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Checks that the database is this provider's, and after a crash frees what the dead process held. */
@Component
class StartUp {

    StartUp(
            Transactions transactions,
            Installation installation,
            PaymentProvider provider,
            Database database,
            Keys keys,
            Transitions transitions,
            PaymentSettings settings,
            Clock clock) {
        transactions.run(() -> {
            installation.require(provider.name(), provider.mode());
            // On PostgreSQL they may be a living replica's, so there they are left to run out.
            if (database.sqlite()) {
                keys.dropClaimsEndingBefore(Long.MAX_VALUE);
                transitions.abandonAttempts(
                        clock.instant().plus(settings.reconciler().firstDelay()));
            }
        });
    }
}
