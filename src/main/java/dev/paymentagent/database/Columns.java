package dev.paymentagent.database;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The values of a new row, each beside its column's name. Column names are constants, and values are always bound. */
public final class Columns {

    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    public Columns with(String column, @Nullable Object value) {
        values.put(column, Rows.stored(value));
        return this;
    }

    /** Sets the column to a part of something that may be absent. */
    public <T> Columns with(String column, @Nullable T whole, Function<T, @Nullable Object> part) {
        return with(column, whole == null ? null : part.apply(whole));
    }

    /** @param rest what follows the values, such as an {@code on conflict} clause */
    public JdbcClient.StatementSpec insertInto(JdbcClient jdbc, String table, String rest) {
        return jdbc.sql("insert into " + table + " (" + String.join(", ", values.keySet()) + ") values ("
                        + "?, ".repeat(values.size() - 1) + "?) " + rest)
                .params(new ArrayList<>(values.values()));
    }
}
