package dev.paymentagent.caller;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.support.Sha256;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** The configured callers. Only hashes of their keys are known, and a caller may have several, to rotate them. */
@Component
public class CallerRegistry {

    private final Map<String, Caller> byName = new TreeMap<>();
    private final Map<String, Caller> byKeyHash = new HashMap<>();

    public CallerRegistry(PaymentSettings settings, PaymentProvider provider) {
        settings.callers().forEach(this::add);
        if (byName.isEmpty()) {
            SettingException.require(
                    provider instanceof SandboxProvider,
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

    /** Hashes are compared, so timing reveals nothing of a key. */
    public Optional<Caller> withKey(String key) {
        return Optional.ofNullable(byKeyHash.get(Sha256.of(key)));
    }

    private void add(String name, PaymentSettings.CallerSettings given) {
        String prefix = "payments.callers." + name;
        SettingException.require(!given.keySha256().isEmpty(), prefix + ".key-sha256 must be set");
        SettingException.require(!given.roles().isEmpty(), prefix + ".roles must name at least one role");
        SettingException.require(
                (given.customer() == null) == (given.paymentMethod() == null),
                prefix + ".customer and " + prefix + ".payment-method must be set together");
        SettingException.require(
                given.customer() != null || (given.paymentMethodType() == null && given.mandate() == null),
                prefix + ".payment-method-type and .mandate need " + prefix + ".customer and .payment-method");
        SettingException.require(
                given.paymentMethodType() == null || Payer.isType(given.paymentMethodType()),
                prefix + ".payment-method-type " + Payer.TYPE_RULE);
        Payer payer = given.customer() == null
                ? null
                : new Payer(
                        given.customer(),
                        requireNonNull(given.paymentMethod()),
                        given.paymentMethodType(),
                        given.mandate());
        Caller caller = new Caller(name, Set.copyOf(given.roles()), payer, false);
        byName.put(name, caller);
        for (String hash : given.keySha256()) {
            SettingException.require(
                    hash.strip().matches("\\p{XDigit}{64}"),
                    prefix + ".key-sha256 must be 64 hex digits: the SHA-256 of the key, not the key");
            SettingException.require(
                    byKeyHash.put(hash.strip().toLowerCase(Locale.ROOT), caller) == null,
                    prefix + ".key-sha256 repeats a key that is already in use");
        }
    }
}
