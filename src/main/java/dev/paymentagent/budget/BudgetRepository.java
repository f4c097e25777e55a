package dev.paymentagent.budget;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The definitions of budgets. */
@Repository
class BudgetRepository {

    private final JdbcClient jdbc;

    BudgetRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** In the order of their ids. */
    List<SpendingBudget> all() {
        return jdbc.sql("select * from budgets order by id")
                .query(BudgetRepository::map)
                .list();
    }

    Optional<SpendingBudget> find(String id) {
        return jdbc.sql("select * from budgets where id = ?")
                .param(id)
                .query(BudgetRepository::map)
                .optional();
    }

    void insert(SpendingBudget budget) {
        jdbc.sql("""
                insert into budgets (id, callers, payees, each_of, kind, currency, time_window, time_zone,
                    max_minor, max_count, when_exceeded)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""")
                .param(budget.id())
                .param(budget.callers() == null ? null : Json.write(budget.callers()))
                .param(budget.payees() == null ? null : Json.write(budget.payees()))
                .param(budget.each() == null ? null : EnumNames.of(budget.each()))
                .param(EnumNames.of(budget.kind()))
                .param(budget.currency() == null ? null : budget.currency().getCurrencyCode())
                .params(budget.window().text(), budget.timeZone().getId())
                .param(budget.maxAmount() == null ? null : budget.maxAmount().minorUnits())
                .param(budget.maxCount())
                .param(EnumNames.of(budget.whenExceeded()))
                .update();
    }

    void delete(String id) {
        jdbc.sql("delete from budgets where id = ?").param(id).update();
    }

    private static SpendingBudget map(ResultSet row, int number) throws SQLException {
        String code = row.getString("currency");
        Currency currency = code == null ? null : Currency.getInstance(code);
        return new SpendingBudget(
                row.getString("id"),
                names(row.getString("callers")),
                names(row.getString("payees")),
                row.getString("each_of") == null ? null : Rows.constant(row, "each_of", SpendingBudget.Each.class),
                Rows.constant(row, "kind", PaymentKind.class),
                currency,
                Window.parse(row.getString("time_window")),
                ZoneId.of(row.getString("time_zone")),
                row.getObject("max_minor") == null
                        ? null
                        : Money.ofMinor(row.getLong("max_minor"), requireNonNull(currency)),
                row.getObject("max_count") == null ? null : row.getLong("max_count"),
                Rows.constant(row, "when_exceeded", SpendingBudget.WhenExceeded.class));
    }

    private static @Nullable List<String> names(@Nullable String json) {
        return json == null ? null : List.of(Json.MAPPER.readValue(json, String[].class));
    }
}
