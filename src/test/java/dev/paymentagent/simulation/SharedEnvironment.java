package dev.paymentagent.simulation;

import dev.paymentagent.testing.FakeClock;
import java.util.List;

/** What outlives the processes of one simulation. */
final class SharedEnvironment {

    final FakeClock clock = new FakeClock();
    final SimulatedDatabase database;
    final PlantedBug bug;
    final Chance chance;
    final Scheduler scheduler;
    final ProviderBooks books;
    boolean appRemoved;
    boolean restored;
    boolean hasBank;

    SharedEnvironment(long seed, SimulatedDatabase database, PlantedBug bug) {
        this.database = database;
        this.bug = bug;
        chance = new Chance(seed);
        scheduler = new Scheduler(chance);
        books = new ProviderBooks(chance, clock);
        database.erase();
    }

    /** The ids that a query finds, read past all faults. */
    List<String> ids(String sql) {
        return database.jdbc.sql(sql).query((row, n) -> row.getString(1)).list();
    }
}
