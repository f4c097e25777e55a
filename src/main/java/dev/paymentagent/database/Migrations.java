package dev.paymentagent.database;

import dev.paymentagent.payment.SettingException;
import java.util.Arrays;
import org.flywaydb.core.api.MigrationInfoService;
import org.flywaydb.core.api.MigrationState;

/** Refuses a database that a later release has migrated. By itself, Flyway would only warn. */
public final class Migrations {

    private Migrations() {}

    public static void requireNoneFromLaterRelease(MigrationInfoService migrations) {
        SettingException.require(
                Arrays.stream(migrations.applied())
                        .noneMatch(applied -> applied.getState() == MigrationState.FUTURE_SUCCESS),
                "A later release has migrated this database. Start that release, or restore a backup from before the upgrade.");
    }
}
