package dev.paymentagent.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.database.Database;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.SearchText;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.PaymentStatus;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Erases a person from the payments. Theirs lose every name, account and text. Those of others lose only the words that mention them. */
@Repository
class PaymentEraser {

    private static final List<String> TEXTS =
            List.of("memo", "remittance", "hold_reason", "review_reason", "first_approval_reason", "resolve_reason");
    private static final List<String> LABELS = List.of("reference", "invoice_number", "order_number");

    private static final Map<Person.Kind, List<String>> DETAILS = Map.of(
            Person.Kind.PAYEE, List.of("payee_name", "destination", "on_behalf_of", "holder", "bic"),
            Person.Kind.CUSTOMER, List.of("customer_name", "payment_method", "mandate"));

    private final JdbcClient jdbc;
    private final TableRewriter tables;
    private final Transactions transactions;
    private final Database database;

    PaymentEraser(JdbcClient jdbc, TableRewriter tables, Transactions transactions, Database database) {
        this.jdbc = jdbc;
        this.tables = tables;
        this.transactions = transactions;
        this.database = database;
    }

    /** Those that may still move money, and those with a dispute to answer. */
    List<String> open(Person person) {
        return column(
                "id",
                person.payments()
                        .andIf(
                                true,
                                "(status in ('pending', 'scheduled', 'awaiting_approval') or "
                                        + PaymentFinder.OPEN_DISPUTE + ")"));
    }

    /** The values that the person's payments have in one column. */
    Set<String> all(String column, Person person) {
        return new HashSet<>(column(column, person.payments().andIf(true, column + " is not null")));
    }

    /**
     * @param theirs a payment that has been ordered since these were listed is not erased
     * @param kept gets the open payments of others that mention the person. They must be sent as they were ordered
     */
    int erase(Person person, Set<String> theirs, List<String> kept) {
        List<String> details = requireNonNull(DETAILS.get(person.kind()));
        String columns = Stream.of(TEXTS, LABELS, details, List.of("metadata", "search_text", "status"))
                .flatMap(List::stream)
                .collect(joining(", "));
        int count = tables.rewrite("payments", "id", columns, row -> {
            String labels = searchTextOf(row);

            if (theirs.contains(row.text("id"))) {
                Stream.concat(TEXTS.stream(), details.stream())
                        .forEach(column -> row.change(column, text -> Labels.ERASED));
                row.set("metadata", null);
                // The label's hash still guards its debt. A label with a mark in it would pass for another invoice.
                LABELS.stream()
                        .filter(column -> person.inOwnText().areIn(requireNonNullElse(row.text(column), "")))
                        .forEach(column -> row.set(column, null));
            } else {
                TEXTS.forEach(column -> row.change(column, person::blank));
                row.changeJson("metadata", person::blankWords);
                if (!EnumNames.parse(PaymentStatus.class, "status", requireNonNull(row.text("status")))
                                .isFinal()
                        && row.undo()) {
                    kept.add(requireNonNull(row.text("id")));
                }
            }
            if (!Objects.equals(labels, searchTextOf(row))) {
                row.set("search_text", searchTextOf(row));
            }
        });
        if (database.sqlite()) {
            transactions.run(this::refreshSearchIndex);
        }
        return count;
    }

    private static @Nullable String searchTextOf(TableRewriter.Row row) {
        return SearchText.of(
                row.text("reference"), row.text("invoice_number"), row.text("memo"), row.text("order_number"));
    }

    /** SQLite's index has its own copy of each text, and keeps a deleted text's trigrams unless it is told not to. */
    private void refreshSearchIndex() {
        Stream.of(
                        "insert into payment_search (payment_search, rank) values ('secure-delete', 1)",
                        "update payment_search set search_text = (select search_text from payments where id = payment_id)"
                                + " where search_text is not (select search_text from payments where id = payment_id)")
                .forEach(statement -> jdbc.sql(statement).update());
    }

    private List<String> column(String name, Where where) {
        return where.select(jdbc, "select " + name + " from payments", "")
                .query((row, n) -> row.getString(1))
                .list();
    }
}
