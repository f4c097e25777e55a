package dev.paymentagent.simulation;

import dev.paymentagent.testing.FakeClock;
import java.util.List;

/** What outlives the processes of one simulation. */
final class Stage {

    final FakeClock clock = new FakeClock();
    final Disk disk;
    final Bug bug;
    final Dice dice;
    final Scheduler scheduler;
    final Bank bank;
    boolean appRemoved;

    Stage(long seed, Disk disk, Bug bug) {
        this.disk = disk;
        this.bug = bug;
        dice = new Dice(seed);
        scheduler = new Scheduler(dice);
        bank = new Bank(dice, clock);
        disk.erase();
    }

    /** The ids that a query finds, read past all faults. */
    List<String> ids(String sql) {
        return disk.jdbc.sql(sql).query((row, n) -> row.getString(1)).list();
    }
}
