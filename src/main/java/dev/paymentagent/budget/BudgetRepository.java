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

    /** In the order of their ids, drafts included. */
    List<SpendingBudget> all() {
        return jdbc.sql("select * from budgets order by id")
                .query(BudgetRepository::map)
                .list();
    }

    Optional<SpendingBudget> find(String id) {
        return jdbc.sql("select * from budgets where id = ? and counted_through is null")
                .param(id)
                .query(BudgetRepository::map)
                .optional();
    }

    /** Stores a draft that has counted nothing yet. */
    void insertDraft(SpendingBudget budget) {
        jdbc.sql("""
                insert into budgets (id, callers, payees, each_of, kind, currency, time_window, time_zone,
                    max_minor, max_count, when_exceeded, usage_id, counted_through)
                        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')""")
                .param(budget.id())
                .param(budget.callers() == null ? null : Json.write(budget.callers()))
                .param(budget.payees() == null ? null : Json.write(budget.payees()))
                .param(budget.each() == null ? null : EnumNames.of(budget.each()))
                .param(EnumNames.of(budget.kind()))
                .param(budget.currency() == null ? null : budget.currency().getCurrencyCode())
                .params(budget.window().text(), budget.timeZone().getId())
                .param(budget.maxAmount() == null ? null : budget.maxAmount().minorUnits())
                .param(budget.maxCount())
                .params(EnumNames.of(budget.whenExceeded()), budget.usageId())
                .update();
    }

    /** Returns false if there is no such row. With no {@code countedThrough}, the budget is in force. */
    boolean move(String id, String newId, @Nullable String countedThrough) {
        return jdbc.sql("update budgets set id = ?, counted_through = ? where id = ?")
                        .param(newId)
                        .param(countedThrough)
                        .param(id)
                        .update()
                == 1;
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
                Rows.constant(row, "when_exceeded", SpendingBudget.WhenExceeded.class),
                row.getString("usage_id"),
                row.getString("counted_through"));
    }

    private static @Nullable List<String> names(@Nullable String json) {
        return json == null ? null : List.of(Json.MAPPER.readValue(json, String[].class));
    }
}
