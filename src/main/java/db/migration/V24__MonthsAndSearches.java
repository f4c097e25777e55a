package db.migration;

import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.run.StoredEvents;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Fills what the migration before it has added, from what is stored as JSON. */
public class V24__MonthsAndSearches extends BaseJavaMigration {

    @Override
    public void migrate(Context context) {
        JdbcTemplate jdbc = new JdbcTemplate(new SingleConnectionDataSource(context.getConnection(), true));
        dateDisputes(jdbc);
        addFormerNames(jdbc);
        labelUnpaidRuns(jdbc);
    }

    /** What a dispute has withdrawn counts when the dispute was opened. */
    private static void dateDisputes(JdbcTemplate jdbc) {
        jdbc.batchUpdate(
                "insert into payment_adjustments (payment_id, moved_at, paid_minor, withdrawn_minor) values (?, ?, 0, ?)",
                jdbc.query(
                        "select id, disputes, disputed_minor from payments where disputes is not null and disputed_minor > 0",
                        (row, n) -> new Object[] {
                            row.getString(1),
                            Json.MAPPER
                                    .readTree(row.getString(2))
                                    .valueStream()
                                    .map(dispute -> Instant.parse(
                                            dispute.path("opened_at").asString()))
                                    .max(Comparator.naturalOrder())
                                    .orElseThrow()
                                    .toEpochMilli(),
                            row.getLong(3)
                        }));
    }

    private static void addFormerNames(JdbcTemplate jdbc) {
        jdbc.batchUpdate(
                "insert into payee_search (payee_id, name_key) values (?, ?) on conflict (payee_id, name_key) do nothing",
                jdbc
                        .query("select distinct payee, payee_name from payments where payee is not null", (row, n) ->
                                new String[] {row.getString(1), row.getString(2)})
                        .stream()
                        .flatMap(payee -> Stream.of(payee)
                                .filter(Objects::nonNull)
                                .map(name -> new Object[] {payee[0], Names.key(name)}))
                        .toList());
    }

    private static void labelUnpaidRuns(JdbcTemplate jdbc) {
        List<Object[]> batch = runsAfter(jdbc, "");
        while (!batch.isEmpty()) {
            jdbc.batchUpdate(
                    "update runs set search_text = ? where id = ?",
                    batch.stream().filter(run -> run[0] != null).toList());
            batch = runsAfter(jdbc, batch.get(batch.size() - 1)[1]);
        }
    }

    private static List<Object[]> runsAfter(JdbcTemplate jdbc, Object lastId) {
        return jdbc.query(
                """
                select runs.id, events, compressed from runs join run_events on run_id = runs.id and earlier = 0
                where runs.id > ? and payment_id is null order by runs.id limit 1000""",
                (row, n) -> new Object[] {
                    StoredEvents.searchTextOf(StoredEvents.in(row).read()), row.getString(1)
                },
                lastId);
    }
}
