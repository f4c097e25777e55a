package db.migration;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.language.SearchText;
import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Fills the payments' search text, and gives it a trigram index. Each database has its own way to make one. */
public class V15__PaymentSearch extends BaseJavaMigration {

    private static final int BATCH = 5000;

    private static final List<String> SQLITE = List.of(
            "create virtual table payment_search using fts5(search_text, payment_id unindexed, tokenize = 'trigram case_sensitive 1')",
            "insert into payment_search select search_text, id from payments where search_text is not null",
            """
            create trigger payments_searchable after insert on payments when new.search_text is not null
            begin insert into payment_search values (new.search_text, new.id); end""");

    /** Without the extension, a search gives the same results by reading the payments. */
    private static final List<String> POSTGRES = List.of("""
            do $$ begin
                create extension if not exists pg_trgm;
                create index payments_by_text on payments using gin (search_text gin_trgm_ops) where search_text is not null;
            exception when insufficient_privilege or undefined_file or undefined_object or feature_not_supported then
                raise warning 'pg_trgm is not available, so a search of payments will have no index';
            end $$""");

    @Override
    public void migrate(Context context) throws SQLException {
        JdbcTemplate jdbc = new JdbcTemplate(new SingleConnectionDataSource(context.getConnection(), true));
        List<Object[]> batch = labelledAfter(jdbc, "");
        while (!batch.isEmpty()) {
            jdbc.batchUpdate("update payments set search_text = ? where id = ?", batch);
            batch = labelledAfter(jdbc, batch.get(batch.size() - 1)[1]);
        }
        boolean sqlite =
                context.getConnection().getMetaData().getDatabaseProductName().equals("SQLite");
        (sqlite ? SQLITE : POSTGRES).forEach(jdbc::execute);
    }

    private static List<Object[]> labelledAfter(JdbcTemplate jdbc, Object lastId) {
        return jdbc.query(
                "select id, reference, invoice_number, memo from payments where id > ? and coalesce(reference, invoice_number, memo) is not null order by id limit "
                        + BATCH,
                (row, n) -> new Object[] {
                    requireNonNullElse(SearchText.of(row.getString(2), row.getString(3), row.getString(4)), ""),
                    row.getString(1)
                },
                lastId);
    }
}
