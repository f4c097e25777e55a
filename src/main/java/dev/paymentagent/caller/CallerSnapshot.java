package dev.paymentagent.caller;

import dev.paymentagent.payment.Sha256;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Every caller and tool switch at one moment, from the settings and from the database. It never changes. */
public final class CallerSnapshot {

    private final String version;
    private final ToolSwitches switches;
    private final Map<String, Caller> byName = new TreeMap<>();
    private final Map<String, String> namesByKeyHash = new HashMap<>();
    private final Map<String, String> namesBySubject = new HashMap<>();
    private final Map<String, List<ApiKey>> keysByName = new HashMap<>();

    private CallerSnapshot(String version, ToolSwitches switches) {
        this.switches = switches;
        this.version = version;
    }

    /** If two callers have the same subject, the earlier one gets it. */
    static CallerSnapshot of(
            String version,
            List<Caller> callers,
            Map<String, String> configuredKeys,
            List<ApiKey> keys,
            Map<String, Suspension> suspensions,
            ToolSwitches switches) {
        CallerSnapshot snapshot = new CallerSnapshot(version, switches);
        for (Caller caller : callers) {
            snapshot.byName.putIfAbsent(caller.name(), caller.withSuspension(suspensions.get(caller.name())));
            caller.subjects()
                    .forEach(subject -> snapshot.namesBySubject.putIfAbsent(Caller.comparable(subject), caller.name()));
        }
        snapshot.namesByKeyHash.putAll(configuredKeys);
        for (ApiKey key : keys) {
            snapshot.namesByKeyHash.putIfAbsent(key.hash(), key.caller());
            snapshot.keysByName
                    .computeIfAbsent(key.caller(), name -> new ArrayList<>())
                    .add(key);
        }
        return snapshot;
    }

    public ToolSwitches switches() {
        return switches;
    }

    public String version() {
        return version;
    }

    /** In the order of their names. */
    public List<Caller> all() {
        return List.copyOf(byName.values());
    }

    public Optional<Caller> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Only hashes are compared, so the time that this takes reveals nothing about a key. */
    public Optional<Caller> withKey(String key) {
        return withKeyHash(Sha256.of(key));
    }

    Optional<Caller> withKeyHash(String hash) {
        return Optional.ofNullable(namesByKeyHash.get(hash)).flatMap(this::named);
    }

    public Optional<Caller> withSubject(String subject) {
        return Optional.ofNullable(namesBySubject.get(Caller.comparable(subject)))
                .flatMap(this::named);
    }

    /** The caller behind a name in the records, which may be a person's name from before they had a caller. */
    public Optional<Caller> recordedAs(String name) {
        return Caller.isPersonName(name) ? withSubject(name.substring(Caller.PERSON_PREFIX.length())) : named(name);
    }

    List<ApiKey> keysOf(String name) {
        return List.copyOf(keysByName.getOrDefault(name, List.of()));
    }
}
