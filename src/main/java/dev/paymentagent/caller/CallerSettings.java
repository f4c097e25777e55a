package dev.paymentagent.caller;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PayerFields;
import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The configured callers, by name. */
@ConfigurationProperties("payments")
public record CallerSettings(@DefaultValue Map<String, Entry> callers) {

    public CallerSettings {
        callers.forEach((name, entry) -> entry.validate("payments.callers." + name));
    }

    List<Caller> toCallers() {
        return callers.entrySet().stream()
                .map(entry -> entry.getValue().toCaller(entry.getKey()))
                .toList();
    }

    Map<String, String> namesByKeyHash() {
        Map<String, String> names = new HashMap<>();
        callers.forEach((name, entry) -> entry.keySha256()
                .forEach(hash -> SettingException.require(
                        names.put(hash.strip().toLowerCase(Locale.ROOT), name) == null,
                        "payments.callers." + name + ".key-sha256 repeats a key that is already in use")));
        return names;
    }

    /** @param keySha256 the hashes of the caller's keys. Having several lets a caller rotate them */
    public record Entry(
            @DefaultValue List<String> keySha256,
            @DefaultValue("client") Set<Role> roles,
            @Nullable String customer,
            @Nullable String paymentMethod,
            @Nullable String paymentMethodType,
            @Nullable String mandate,
            @DefaultValue List<String> subjects,
            @Nullable OffsetDateTime expiresAt,
            @Nullable Set<Tool> tools,
            @Nullable List<String> payees,
            boolean requirePayee,
            @DefaultValue List<String> refundsFor,
            @DefaultValue("true") boolean limitRefunds,
            boolean namePayer,
            @DefaultValue("true") boolean instructions,
            @DefaultValue("PT24H") Duration duplicateWindow,
            @Nullable List<String> currencies,
            @DefaultValue Map<String, LimitSettings> limits,
            @DefaultValue("unopposed") TrustModel trustModel,
            @DefaultValue("PT0S") Duration checkoutRefunds)
            implements PayerFields {

        Caller toCaller(String name) {
            String prefix = "payments.callers." + name;
            Powers powers = new Powers(
                    requireNonNullElse(tools, Powers.UNRESTRICTED.tools()),
                    payees == null ? PayeeScope.ALL : new PayeeScope(payees),
                    requirePayee,
                    refundsFor,
                    limitRefunds,
                    namePayer,
                    instructions,
                    duplicateWindow,
                    usableCurrencies(prefix),
                    limits,
                    trustModel,
                    checkoutRefunds);
            return new Caller(
                    name,
                    Caller.Source.SETTINGS,
                    Set.copyOf(roles),
                    subjects,
                    payer(),
                    powers,
                    expiresAt == null ? null : expiresAt.toInstant(),
                    null);
        }

        /** A caller with limits of its own uses only their currencies, unless it lists others. */
        private @Nullable Set<String> usableCurrencies(String prefix) {
            if (currencies == null && limits.isEmpty()) {
                return null;
            }
            return (currencies == null ? limits.keySet() : currencies)
                    .stream()
                            .map(code -> LimitSettings.currency(
                                            prefix + (currencies == null ? ".limits." + code : ".currencies"), code)
                                    .getCurrencyCode())
                            .collect(Collectors.toUnmodifiableSet());
        }

        private void validate(String prefix) {
            SettingException.require(!keySha256.isEmpty() || !subjects.isEmpty(), prefix + ".key-sha256 must be set");
            SettingException.require(
                    Powers.isWindow(duplicateWindow), prefix + ".duplicate-window " + Powers.WINDOW_RULE);
            SettingException.require(Powers.isAge(checkoutRefunds), prefix + ".checkout-refunds " + Powers.AGE_RULE);
            SettingException.require(!roles.isEmpty(), prefix + ".roles must name at least one role");
            SettingException.require(
                    (customer == null) == (paymentMethod == null),
                    prefix + ".customer and " + prefix + ".payment-method must be set together");
            SettingException.require(
                    customer != null || (paymentMethodType == null && mandate == null),
                    prefix + ".payment-method-type and .mandate need " + prefix + ".customer and .payment-method");
            SettingException.require(
                    paymentMethodType == null || Payer.isType(paymentMethodType),
                    prefix + ".payment-method-type " + Payer.TYPE_RULE);
            SettingException.require(
                    keySha256.stream().allMatch(hash -> hash.strip().matches("\\p{XDigit}{64}")),
                    prefix + ".key-sha256 must be 64 hex digits: the SHA-256 of the key, not the key");
        }
    }
}
