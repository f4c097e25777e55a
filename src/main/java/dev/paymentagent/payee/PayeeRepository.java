package dev.paymentagent.payee;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.PayeeScope;
import dev.paymentagent.caller.UnknownNames;
import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.ApplicationFee;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.payment.RefusedException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The payee directory. An entry is found by its id, its name and its aliases, whatever their case or accents. */
@Repository
public class PayeeRepository implements UnknownNames.Directory {

    /** How many of a name's first characters are in the index payee_names_by_start. */
    private static final int INDEXED_LENGTH = 24;

    private static final int BATCH = 1000;

    private final JdbcClient jdbc;

    public PayeeRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void put(PayeeEntry entry) {
        Payee payee = entry.payee();
        PayeeEntry.AccountChange change = entry.changes().get(Rail.PROVIDER);
        PayeeEntry.AccountChange ibanChange = entry.changes().get(Rail.BANK);
        requireNoIdDifferingOnlyInCase(payee.id());
        new Columns()
                .with("id", payee.id())
                .with("name", payee.name())
                .with("aliases", Json.write(payee.aliases()))
                .with("account", requireNonNullElse(payee.account(), ""))
                .with("iban", payee.bankAccount(), BankAccount::iban)
                .with("holder", payee.bankAccount(), BankAccount::holder)
                .with("bic", payee.bankAccount(), BankAccount::bic)
                .with("iban_set_at", ibanChange, PayeeEntry.AccountChange::at)
                .with("iban_set_by", ibanChange, PayeeEntry.AccountChange::by)
                .with("account_set_at", change, PayeeEntry.AccountChange::at)
                .with("account_set_by", change, PayeeEntry.AccountChange::by)
                .with("identifiers", Json.write(payee.identifiers()))
                .with("on_behalf_of", payee.onBehalfOf() != null)
                .with("application_fee", payee.applicationFee(), Json::write)
                .insertInto(jdbc, "payees", """
                on conflict (id)
                        do update set name = excluded.name, aliases = excluded.aliases, account = excluded.account,
                            account_set_at = excluded.account_set_at, account_set_by = excluded.account_set_by,
                            identifiers = excluded.identifiers, on_behalf_of = excluded.on_behalf_of,
                            application_fee = excluded.application_fee,
                            iban = excluded.iban, holder = excluded.holder, bic = excluded.bic,
                            iban_set_at = excluded.iban_set_at, iban_set_by = excluded.iban_set_by""")
                .update();
        deleteKeys(payee.id());
        payee.identifiersAndIban().stream()
                .map(BankAccounts::compact)
                .distinct()
                .forEach(identifier -> jdbc.sql("insert into payee_identifiers (payee_id, identifier) values (?, ?)")
                        .params(payee.id(), identifier)
                        .update());
        payee.names().stream()
                .map(Names::key)
                .distinct()
                .forEach(key -> Stream.of("payee_names", "payee_search")
                        .forEach(table -> jdbc.sql("insert into " + table
                                        + " (name_key, payee_id) values (?, ?) on conflict do nothing")
                                .params(key, payee.id())
                                .update()));
    }

    void endCoolingOff(String id, Rail rail) {
        jdbc.sql("update payees set %1$s_set_at = null, %1$s_set_by = null where id = ?".formatted(columnOf(rail)))
                .param(id)
                .update();
    }

    void delete(String id) {
        jdbc.sql("delete from payees where id = ?").param(id).update();
        deleteKeys(id);
    }

    public Optional<PayeeEntry> entry(String id) {
        return entries(new Where().and("id = ?", id), "").stream().findFirst();
    }

    public Optional<Payee> find(String id) {
        return entry(id).map(PayeeEntry::payee);
    }

    @Override
    public boolean has(String id) {
        return entry(id).isPresent();
    }

    public List<Payee> all() {
        return select(new Where());
    }

    /**
     * The entries within a scope, in the order of their ids.
     *
     * @param words a part of an id, a name or an alias
     * @param after the last id of the previous page
     */
    public List<PayeeEntry> search(PayeeScope scope, @Nullable String words, @Nullable String after, int limit) {
        if (scope.ids().isEmpty()) {
            return List.of();
        }
        String pattern = words == null ? null : Where.containing(Names.key(words));
        return entries(
                new Where()
                        .andIn("id", scope.isAll() ? null : scope.ids())
                        .and("id in (select payee_id from payee_names where name_key like ? escape '!')", pattern)
                        .and("id > ?", after),
                " limit " + limit);
    }

    public List<Payee> named(String name) {
        return select(new Where().and("id in (select payee_id from payee_names where name_key = ?)", Names.key(name)));
    }

    /** Empty unless exactly one payee has the account. */
    public Optional<Payee> withAccount(String account) {
        List<Payee> found = select(new Where().and("account = ?", account));
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    public List<Payee> mentionedIn(String text) {
        // The index finds the names that start as some of the text's words do, and the filter keeps those that are in
        // it whole.
        String folded = Names.key(text);
        Set<String> ids = new TreeSet<>();
        inBatches(
                Names.possibleStarts(folded, INDEXED_LENGTH).stream(),
                starts -> new Where()
                        .andIn("substr(name_key, 1, " + INDEXED_LENGTH + ")", starts)
                        .select(jdbc, "select name_key, payee_id from payee_names", "")
                        .query(row -> {
                            if (folded.contains(row.getString("name_key"))) {
                                ids.add(row.getString("payee_id"));
                            }
                        }));
        return ids.stream()
                .flatMap(id -> find(id).stream())
                .filter(payee -> Names.mentionsAny(text, payee.names()))
                .toList();
    }

    /** The payees that have an identifier which stands in the text, however it is spaced, and is not a part of a longer one. */
    public List<Payee> identifiedIn(String text) {
        Set<String> ids = new TreeSet<>();
        inBatches(
                BankAccounts.possibleIn(text),
                identifiers -> ids.addAll(new Where()
                        .andIn("identifier", identifiers)
                        .select(jdbc, "select distinct payee_id from payee_identifiers", "limit " + BATCH)
                        .query((row, n) -> row.getString(1))
                        .list()));
        return ids.stream()
                .flatMap(id -> find(id).stream())
                .filter(payee -> payee.identifiersAndIban().stream()
                        .anyMatch(identifier -> BankAccounts.standsIn(text, identifier)))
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

    private static void inBatches(Stream<String> values, Consumer<Set<String>> query) {
        Set<String> batch = new HashSet<>();
        values.forEach(value -> {
            if (batch.add(value) && batch.size() == BATCH) {
                query.accept(batch);
                batch.clear();
            }
        });
        if (!batch.isEmpty()) {
            query.accept(batch);
        }
    }

    private void deleteKeys(String id) {
        jdbc.sql("delete from payee_names where payee_id = ?").param(id).update();
        jdbc.sql("delete from payee_identifiers where payee_id = ?").param(id).update();
    }

    private List<Payee> select(Where where) {
        return where.select(jdbc, "select * from payees", "order by id")
                .query((row, n) -> payee(row))
                .list();
    }

    private static Payee payee(ResultSet row) throws SQLException {

        String identifiers = row.getString("identifiers");
        String fee = row.getString("application_fee");
        return new Payee(
                row.getString("id"),
                row.getString("name"),
                List.of(Json.MAPPER.readValue(row.getString("aliases"), String[].class)),
                row.getString("account").isEmpty() ? null : row.getString("account"),
                identifiers == null ? List.of() : List.of(Json.MAPPER.readValue(identifiers, String[].class)),
                row.getInt("on_behalf_of") == 1,
                fee == null ? null : Json.MAPPER.readValue(fee, ApplicationFee.class),
                row.getString("iban") == null
                        ? null
                        : new BankAccount(row.getString("iban"), row.getString("holder"), row.getString("bic")));
    }

    private List<PayeeEntry> entries(Where where, String limit) {
        return where.select(jdbc, "select * from payees", "order by id" + limit)
                .query((row, n) -> new PayeeEntry(payee(row), changes(row)))
                .list();
    }

    private static Map<Rail, PayeeEntry.AccountChange> changes(ResultSet row) throws SQLException {
        Map<Rail, PayeeEntry.AccountChange> changes = new EnumMap<>(Rail.class);
        for (Rail rail : Rail.values()) {
            Instant at = Rows.instantOrNull(row, columnOf(rail) + "_set_at");
            if (at != null) {
                changes.put(
                        rail,
                        new PayeeEntry.AccountChange(
                                at, requireNonNullElse(row.getString(columnOf(rail) + "_set_by"), "")));
            }
        }
        return changes;
    }

    private static String columnOf(Rail rail) {
        return rail == Rail.BANK ? "iban" : "account";
    }
}
