package dev.paymentagent.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.JsonNode;

/** Reads a table a page at a time, and stores the rows that a function changes. Each page is one short transaction, so payments need not wait. */
@Repository
class TableRewriter {

    /** A payment run's row can hold a thousand lines, so a page is small. */
    private static final int PAGE = 100;

    /** A row's text columns. Setting one changes the row. */
    static final class Row {

        private final Map<String, @Nullable Object> read = new HashMap<>();
        private final Map<String, @Nullable String> changed = new LinkedHashMap<>();

        @Nullable
        String text(String column) {
            return changed.containsKey(column) ? changed.get(column) : (String) read.get(column);
        }

        boolean isSet(String column) {
            return read.get(column) != null;
        }

        JsonNode json(String column) {
            return Json.MAPPER.readTree(requireNonNullElse(text(column), "null"));
        }

        void set(String column, @Nullable String value) {
            if (!Objects.equals(text(column), value)) {
                changed.put(column, value);
            }
        }

        /** Returns false if nothing had changed. */
        boolean undo() {
            boolean any = !changed.isEmpty();
            changed.clear();
            return any;
        }

        /** A column that is null stays so. */
        void change(String column, UnaryOperator<String> change) {
            Optional.ofNullable(text(column)).ifPresent(value -> set(column, change.apply(value)));
        }

        void changeJson(String column, UnaryOperator<JsonNode> change) {
            JsonNode after = change.apply(json(column));
            if (!after.equals(json(column))) {
                set(column, Json.write(after));
            }
        }
    }

    private final JdbcClient jdbc;
    private final Transactions transactions;

    TableRewriter(JdbcClient jdbc, Transactions transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    /**
     * Returns how many rows have changed.
     *
     * @param key the columns of the primary key, with commas
     * @param columns the other columns to read
     */
    int rewrite(String table, String key, String columns, Consumer<Row> change) {
        List<String> keys = List.of(key.split(", "));
        int count = 0;
        for (List<Row> page = pageAfter(table, key, columns, null);
                !page.isEmpty();
                page = pageAfter(table, key, columns, page.get(page.size() - 1))) {
            page.forEach(change);
            List<Row> changed =
                    page.stream().filter(row -> !row.changed.isEmpty()).toList();
            if (!changed.isEmpty()) {
                transactions.run(() -> changed.forEach(row -> store(table, keys, row)));
            }
            count += changed.size();
        }
        return count;
    }

    private List<Row> pageAfter(String table, String key, String columns, @Nullable Row last) {
        Where where = new Where();
        if (last != null) {
            List<Object> values = Stream.of(key.split(", "))
                    .map(column -> requireNonNull(last.read.get(column)))
                    .toList();
            where.andAll(
                    "(" + key + ") > (" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")", values);
        }
        return where.select(
                        jdbc, "select " + key + ", " + columns + " from " + table, "order by " + key + " limit " + PAGE)
                .query((stored, n) -> {
                    Row row = new Row();
                    for (String column : (key + ", " + columns).split(", ")) {
                        row.read.put(column, stored.getObject(column));
                    }
                    return row;
                })
                .list();
    }

    /** A column that someone else has changed since it was read is left as it is. */
    private void store(String table, List<String> keys, Row row) {
        row.changed.forEach((column, value) -> jdbc.sql("update " + table + " set " + column + " = ? where " + column
                        + " = ?"
                        + keys.stream().map(part -> " and " + part + " = ?").collect(joining()))
                .param(value)
                .param(row.read.get(column))
                .params(keys.stream()
                        .map(part -> requireNonNull(row.read.get(part)))
                        .toList())
                .update());
    }
}
