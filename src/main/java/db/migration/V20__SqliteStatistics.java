package db.migration;

import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;

/**
 * Gives SQLite the statistics of a typical ledger, so that it chooses the narrowest index. They are fixed, as SQLite's manual advises
 * in "Fixed results of ANALYZE", so a query has the same plan in a test and in production. PostgreSQL gathers its own.
 */
public class V20__SqliteStatistics extends BaseJavaMigration {

    /** The rows in an index, and then how many of them share a value of its first column, of its first two, and so on. */
    private static final String STATISTICS = """
            insert into sqlite_stat1 select 'payments', column1, column2 from (values
                ('sqlite_autoindex_payments_1', '1000000 1'),
                ('payments_by_time', '1000000 1 1'),
                ('payments_by_caller', '1000000 200000 1 1'),
                ('payments_by_customer', '1000000 10000 1 1'),
                ('payments_by_payee', '500000 5000 1 1'),
                ('payments_by_payee_and_amount', '500000 20000 10'),
                ('payments_by_status', '10000 2000 1 1'),
                ('payments_by_caller_status', '10000 2000 400 1 1'),
                ('payments_by_payee_status', '5000 100 20 1 1'),
                ('payments_by_similarity', '1000000 10 1 1'),
                ('payments_waiting_by_similarity', '1000 1 1'),
                ('payments_declined', '5000 1000 2 2 1'),
                ('payments_refunds', '20000 1 1'),
                ('payments_refunds_by_charge', '20000 1 1'),
                ('payments_refunds_by_caller', '20000 4000 1 1'),
                ('payments_flagged', '10 10 1 1'),
                ('payments_by_reference', '500000 1 1'),
                ('payments_by_invoice', '500000 1'),
                ('payments_by_invoice_number', '500000 1 1 1'),
                ('payments_by_document', '500000 1'),
                ('payments_by_provider_id', '1000000 1'),
                ('payments_due', '100 1'),
                ('payments_scheduled', '1000 1'),
                ('payments_scheduled_by_caller', '1000 200 1 1'),
                ('payments_scheduled_by_deadline', '1000 1'))""";

    @Override
    public void migrate(Context context) throws SQLException {
        if (context.getConnection().getMetaData().getDatabaseProductName().equals("SQLite")) {
            try (Statement statement = context.getConnection().createStatement()) {
                // The first of these makes the table of statistics, and the last loads it.
                statement.execute("analyze sqlite_schema");
                statement.execute("delete from sqlite_stat1 where tbl = 'payments'");
                statement.execute(STATISTICS);
                statement.execute("analyze sqlite_schema");
            }
        }
    }
}
