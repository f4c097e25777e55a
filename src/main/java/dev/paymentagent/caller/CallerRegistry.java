package dev.paymentagent.caller;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.Sha256;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Finds callers by name or by key. With none configured, there is one local caller, which only the sandbox accepts. */
@Component
public class CallerRegistry {

    private final Map<String, Caller> byName = new TreeMap<>();
    private final Map<String, Caller> byKeyHash = new HashMap<>();

    public CallerRegistry(CallerSettings settings, PaymentProvider provider) {
        settings.callers().forEach(this::add);
        if (byName.isEmpty()) {
            SettingException.require(
                    provider.simulated(),
                    "A real provider needs callers. Set payments.callers.<name>.key-sha256 to the SHA-256 of a key,"
                            + " and payments.callers.<name>.roles.");
            byName.put(Caller.LOCAL.name(), Caller.LOCAL);
        }
    }

    public boolean configured() {
        return !byKeyHash.isEmpty();
    }

    public Set<String> names() {
        return Set.copyOf(byName.keySet());
    }

    public Optional<Caller> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Only hashes are compared, so the time that this takes reveals nothing about a key. */
    public Optional<Caller> withKey(String key) {
        return Optional.ofNullable(byKeyHash.get(Sha256.of(key)));
    }

    private void add(String name, CallerSettings.Entry entry) {
        Caller caller =
                new Caller(name, Set.copyOf(entry.roles()), entry.payer(), new Powers(entry.duplicateWindow()), false);
        byName.put(name, caller);
        for (String hash : entry.keySha256()) {
            SettingException.require(
                    byKeyHash.put(hash.strip().toLowerCase(Locale.ROOT), caller) == null,
                    "payments.callers." + name + ".key-sha256 repeats a key that is already in use");
        }
    }
}
