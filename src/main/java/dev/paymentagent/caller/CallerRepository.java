package dev.paymentagent.caller;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.database.Rows;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Ids;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The callers and keys that were made through the API, every caller's suspension, and the tool switches. */
@Repository
public class CallerRepository {

    private final JdbcClient jdbc;
    private final Ids ids;

    public CallerRepository(JdbcClient jdbc, Ids ids) {
        this.jdbc = jdbc;
        this.ids = ids;
    }

    /**
     * Differs after every change to a caller, a tool switch or a budget. It is not a counter, because a change that was rolled back
     * would share its number with the next.
     */
    public String version() {
        return jdbc.sql("select version from callers_version")
                .query((row, n) -> row.getString(1))
                .single();
    }

    /** Makes other changes wait until the transaction ends. */
    public void lock() {
        jdbc.sql("update callers_version set version = version").update();
    }

    /** Tells every replica to reload. */
    public void markChanged() {
        jdbc.sql("update callers_version set version = ?").param(ids.next("v")).update();
    }

    List<Caller> callers() {
        return callersIn(jdbc);
    }

    public static List<Caller> callersIn(JdbcClient jdbc) {
        return jdbc.sql("select name, definition from callers where definition is not null")
                .query((row, n) -> read(row.getString("name"), row.getString("definition")))
                .list();
    }

    /** Every name that was ever given through the API, including deleted ones. */
    public List<String> names() {
        return jdbc.sql("select name from callers")
                .query((row, n) -> row.getString(1))
                .list();
    }

    List<ApiKey> keys() {
        return jdbc.sql("select * from caller_keys order by id")
                .query((row, n) -> new ApiKey(
                        row.getString("id"),
                        row.getString("caller"),
                        row.getString("key_hash"),
                        Rows.instant(row, "created_at")))
                .list();
    }

    Map<String, Suspension> suspensions() {
        Map<String, Suspension> byCaller = new HashMap<>();
        jdbc.sql("select * from caller_suspensions").query(row -> {
            byCaller.put(
                    row.getString("caller"),
                    new Suspension(
                            row.getString("suspended_by"), row.getString("reason"), Rows.instant(row, "suspended_at")));
        });
        return byCaller;
    }

    /**
     * Whether a caller with this name, such as one that has left the settings, has made or decided anything.
     * Imported payments do not count, so that a caller which a restore has lost can be made again. */
    boolean hasHistory(String name) {
        return jdbc.sql("""
                select 1 where exists (select 1 from runs where caller = :name and entrance <> 'import')
                    or exists (select 1 from workflows where caller = :name)
                    or exists (select 1 from caller_suspensions where caller = :name)
                    or exists (select 1 from audit_entries where actor = :name)""")
                .param("name", name)
                .query((row, n) -> true)
                .optional()
                .isPresent();
    }

    public void put(String name, CallerDefinition definition) {
        String json = Json.write(definition);
        // A row that could not be read would stop every replica from loading any caller, so it is read before it is
        // saved.
        read(name, json);
        jdbc.sql(
                        "insert into callers (name, definition) values (?, ?) on conflict (name) do update set definition = excluded.definition")
                .params(name, json)
                .update();
    }

    /** The row stays, so that the name is never given again. */
    public void delete(String name) {
        jdbc.sql("update callers set definition = null where name = ?")
                .param(name)
                .update();
        jdbc.sql("delete from caller_keys where caller = ?").param(name).update();
        reinstate(name);
    }

    /** Returns false if the subject already has an object id. */
    boolean link(String subject, String objectId) {
        return jdbc.sql("insert into subject_links (subject, object_id) values (?, ?) on conflict (subject) do nothing")
                        .params(subject, objectId)
                        .update()
                == 1;
    }

    Map<String, String> objectIdsBySubject() {
        Map<String, String> links = new HashMap<>();
        jdbc.sql("select * from subject_links").query(row -> {
            links.put(row.getString("subject"), row.getString("object_id"));
        });
        return links;
    }

    ToolSwitches switches() {
        Map<Tool, List<String>> offFor = new EnumMap<>(Tool.class);
        jdbc.sql("select name, caller from disabled_tools order by caller").query(row -> {
            offFor.computeIfAbsent(Rows.constant(row, "name", Tool.class), tool -> new ArrayList<>())
                    .add(row.getString("caller"));
        });
        return new ToolSwitches(offFor);
    }

    void switchTool(Tool tool, @Nullable String caller, boolean enabled) {
        jdbc.sql(
                        enabled
                                ? "delete from disabled_tools where name = ? and caller = ?"
                                : "insert into disabled_tools (name, caller) values (?, ?) on conflict (name, caller) do nothing")
                .params(tool.toolName(), requireNonNullElse(caller, ToolSwitches.EVERYONE))
                .update();
    }

    void addKey(ApiKey key) {
        jdbc.sql("insert into caller_keys (id, caller, key_hash, created_at) values (?, ?, ?, ?)")
                .params(key.id(), key.caller(), key.hash(), key.createdAt().toEpochMilli())
                .update();
    }

    void deleteKey(String id) {
        jdbc.sql("delete from caller_keys where id = ?").param(id).update();
    }

    public void suspend(String name, Suspension suspension) {
        jdbc.sql("insert into caller_suspensions (caller, suspended_by, reason, suspended_at) values (?, ?, ?, ?)")
                .params(
                        name,
                        suspension.by(),
                        suspension.reason(),
                        suspension.at().toEpochMilli())
                .update();
    }

    public void reinstate(String name) {
        jdbc.sql("delete from caller_suspensions where caller = ?").param(name).update();
    }

    private static Caller read(String name, String definition) {
        return Json.MAPPER.readValue(definition, CallerDefinition.class).toCaller(name);
    }
}
