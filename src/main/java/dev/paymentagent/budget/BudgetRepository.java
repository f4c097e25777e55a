package dev.paymentagent.budget;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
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

    private record Cached(String version, List<SpendingBudget> budgets) {}

    private final JdbcClient jdbc;

    private volatile Cached cached = new Cached("", List.of());

    BudgetRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** In the order of their ids, drafts included. */
    List<SpendingBudget> all() {
        return jdbc.sql("select * from budgets order by id")
                .query(BudgetRepository::map)
                .list();
    }

    /** The same, from memory unless they have changed. */
    List<SpendingBudget> allAt(String controlsVersion) {
        Cached known = cached;
        if (!known.version().equals(controlsVersion)) {
            known = new Cached(controlsVersion, all());
            cached = known;
        }
        return known.budgets();
    }

    Optional<SpendingBudget> find(String id) {
        return jdbc.sql("select * from budgets where id = ? and counted_through is null")
                .param(id)
                .query(BudgetRepository::map)
                .optional();
    }

    /** Stores a draft that has counted nothing yet. */
    void insertDraft(SpendingBudget budget) {
        new Columns()
                .with("id", budget.id())
                .with("callers", budget.callers(), Json::write)
                .with("payees", budget.payees(), Json::write)
                .with("each_of", budget.each())
                .with("kind", budget.kind())
                .with("currency", budget.currency())
                .with("time_window", budget.window().text())
                .with("time_zone", budget.timeZone().getId())
                .with("max_minor", budget.maxAmount(), Money::minorUnits)
                .with("max_count", budget.maxCount())
                .with("when_exceeded", budget.whenExceeded())
                .with("usage_id", budget.usageId())
                .with("counted_through", "")
                .insertInto(jdbc, "budgets", "")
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
