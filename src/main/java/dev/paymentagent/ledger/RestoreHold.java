package dev.paymentagent.ledger;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.caller.TokenRepository;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.PaymentProvider;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Stops all payments in a restored database until an operator releases it. A backup lacks the payments, cancellations and
 * revocations that came after it. Payments also wait after each start, until the provider has shown that the ledger is whole.
 */
@Repository
public class RestoreHold {

    public static final String REASON =
            "The database was restored from a backup, so nothing moves until an operator has reviewed and released it.";
    public static final String UNCHECKED =
            "The service has just started, and sends nothing until the provider has confirmed that its ledger is complete. Send the request again shortly, with the same key.";

    private final JdbcClient jdbc;
    private final Transactions transactions;
    private final AuditLog audit;
    private final boolean asksProvider;
    private final TokenRepository tokens;

    private volatile boolean checked;

    /** A hold begins only when a replica starts, so until this replica has seen one, a request need not read the database. */
    private volatile boolean seenOn;

    RestoreHold(
            JdbcClient jdbc,
            Transactions transactions,
            AuditLog audit,
            LedgerStartup startup,
            PaymentProvider provider,
            RestoreSettings settings,
            TokenRepository tokens) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.audit = audit;
        // The sandbox's books are in the same database, so they were restored with it.
        this.asksProvider = settings.checkForRestore() && !provider.simulated();
        this.checked = !asksProvider || startup.newDatabase();
        this.tokens = tokens;
    }

    /** Reads the database, and so learns of a hold that another replica has begun or released. */
    public Optional<Instant> since() {
        Optional<Instant> since = jdbc.sql("select held_since from installation where held_since is not null")
                .query((row, n) -> Rows.instant(row, "held_since"))
                .optional();
        if (since.isPresent()) {
            seenOn = true;
        }
        return since;
    }

    public boolean isOn() {
        if (seenOn && since().isEmpty()) {
            seenOn = false;
        }
        return seenOn;
    }

    /** Whether this replica has asked the provider since it started, or need not. */
    public boolean checked() {
        return checked;
    }

    /** Called at each start. During a hold this asks for another import, since the database may have been put back again. */
    public void noteStart(Instant now) {
        if (!checked) {
            transactions.run(() -> jdbc.sql("update installation set unchecked_since = coalesce(unchecked_since, ?)")
                    .param(now.toEpochMilli())
                    .update());
        }
        since();
    }

    /** Payments that were accepted after this time were checked against a ledger that may have been behind. */
    public Optional<Instant> uncheckedSince() {
        return jdbc.sql("select unchecked_since from installation where unchecked_since is not null")
                .query((row, n) -> Rows.instant(row, "unchecked_since"))
                .optional();
    }

    public void markChecked() {
        checked = true;
    }

    public boolean stopsPayments() {
        return !checked || isOn();
    }

    /** Whether the provider may have payments that the ledger lacks. Until it has them, no worker may draw conclusions from it. */
    public boolean ledgerMayBeBehind() {
        return !checked || (asksProvider && isOn() && uncheckedSince().isPresent());
    }

    /** What the imports of the latest hold found, as JSON. Empty until one has run. */
    public Optional<String> importReport() {
        return jdbc.sql("select import_report from installation where import_report is not null")
                .query(String.class)
                .optional();
    }

    public void saveReport(String report) {
        transactions.run(() -> jdbc.sql("update installation set import_report = ?")
                .param(report)
                .update());
    }

    public void markImported() {
        transactions.run(
                () -> jdbc.sql("update installation set unchecked_since = null").update());
    }

    /** Every token ends, because the backup may have one that was revoked since. */
    public void begin(Instant now) {
        transactions.run(() -> {
            tokens.deleteAll();
            jdbc.sql("""
                update installation set held_since = :now, unchecked_since = coalesce(unchecked_since, :now), import_report = null
                where held_since is null""").param("now", now.toEpochMilli()).update();
        });
        seenOn = true;
    }

    public void release(Actor operator) {
        transactions.run(() -> {
            if (jdbc.sql(
                                    "update installation set held_since = null, unchecked_since = null where held_since is not null")
                            .update()
                    == 1) {
                audit.record(
                        operator,
                        new AuditLog.Change(
                                AuditEntry.SubjectType.RESTORE,
                                "restore",
                                AuditEntry.Action.RELEASED,
                                Map.of("held", true),
                                Map.of("held", false)));
            }
        });
    }
}
