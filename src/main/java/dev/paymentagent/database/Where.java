package dev.paymentagent.database;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Builds a where clause from optional filters. Conditions are constants, and values are always bound. */
public final class Where {

    private final List<String> conditions = new ArrayList<>(List.of("1 = 1"));
    private final List<Object> values = new ArrayList<>();

    /** Adds the condition, which has one {@code ?}, unless the value is null. */
    public Where and(String condition, @Nullable Object value) {
        if (value != null) {
            conditions.add(condition);
            values.add(requireNonNull(Rows.stored(value)));
        }
        return this;
    }

    /** Adds a condition that has one {@code ?} for each value. */
    public Where andAll(String condition, List<?> bound) {
        conditions.add(condition);
        values.addAll(bound);
        return this;
    }

    /** The pattern for {@code like ? escape '!'} that finds the text anywhere. */
    public static String containing(String text) {
        return "%" + text.replaceAll("[!%_]", "!$0") + "%";
    }

    /** Requires the column to have one of the values, unless they are null. There must be at least one. */
    public Where andIn(String column, @Nullable Collection<String> allowed) {
        if (allowed != null) {
            conditions.add(column + " in (" + String.join(", ", Collections.nCopies(allowed.size(), "?")) + ")");
            values.addAll(allowed);
        }
        return this;
    }

    public String sql() {
        return String.join(" and ", conditions);
    }

    public List<Object> values() {
        return List.copyOf(values);
    }

    public Where andIf(boolean wanted, String condition) {
        if (wanted) {
            conditions.add(condition);
        }
        return this;
    }

    /** Filters on a status column. The redundant condition lets the database use the partial indexes. */
    public Where andStatus(String column, @Nullable String status) {
        return and(column + " = ?", status)
                .andIf(status != null && !status.equals("succeeded"), column + " <> 'succeeded'");
    }

    public JdbcClient.StatementSpec select(JdbcClient jdbc, String select, String rest) {
        return jdbc.sql(select + " where " + sql() + " " + rest).params(values);
    }
}
