package dev.paymentagent.payee;

import dev.paymentagent.agent.language.Names;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.support.database.Where;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The payee directory. An entry is found by its id, its name and its aliases, whatever their case or accents. */
@Repository
public class PayeeRepository {

    private final JdbcClient jdbc;
    private final Transactions transactions;

    public PayeeRepository(JdbcClient jdbc, Transactions transactions) {
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    public void put(Payee payee) {
        transactions.run(() -> {
            requireNoIdDifferingOnlyInCase(payee.id());
            jdbc.sql("""
                            insert into payees (id, name, aliases, account) values (?, ?, ?, ?) on conflict (id)
                            do update set name = excluded.name, aliases = excluded.aliases, account = excluded.account""")
                    .params(payee.id(), payee.name(), Json.write(payee.aliases()), payee.account())
                    .update();
            deleteNames(payee.id());
            payee.names().stream()
                    .map(Names::key)
                    .distinct()
                    .forEach(key -> jdbc.sql("insert into payee_names (name_key, payee_id) values (?, ?)")
                            .params(key, payee.id())
                            .update());
        });
    }

    public boolean delete(String id) {
        return transactions.write(() -> {
            boolean existed =
                    jdbc.sql("delete from payees where id = ?").param(id).update() == 1;
            deleteNames(id);
            return existed;
        });
    }

    public Optional<Payee> find(String id) {
        return select(new Where().and("id = ?", id)).stream().findFirst();
    }

    public List<Payee> all() {
        return select(new Where());
    }

    public List<Payee> named(String name) {
        return select(new Where().and("id in (select payee_id from payee_names where name_key = ?)", Names.key(name)));
    }

    public List<Payee> mentionedIn(String text) {
        // The SQL finds substrings, and the filter keeps whole words.
        String containsName =
                "id in (select payee_id from payee_names where ? like '%' || name_key || '%' escape '\u0001')";
        return select(new Where().and(containsName, Names.key(text))).stream()
                .filter(payee -> payee.names().stream().anyMatch(name -> Names.mentions(text, name)))
                .toList();
    }

    /** Names are compared without case, so "dana" and "Dana" could not be told apart in an order. */
    private void requireNoIdDifferingOnlyInCase(String id) {
        List<String> alike =
                named(id).stream().map(Payee::id).filter(id::equalsIgnoreCase).toList();
        if (!alike.isEmpty() && !alike.contains(id)) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "The payee " + alike.get(0)
                            + " already has this id, apart from letter case. Use that id, or choose another.");
        }
    }

    private void deleteNames(String id) {
        jdbc.sql("delete from payee_names where payee_id = ?").param(id).update();
    }

    private List<Payee> select(Where where) {
        return where.select(jdbc, "select * from payees", "order by id")
                .query((row, n) -> new Payee(
                        row.getString("id"),
                        row.getString("name"),
                        List.of(Json.MAPPER.readValue(row.getString("aliases"), String[].class)),
                        row.getString("account")))
                .list();
    }
}
