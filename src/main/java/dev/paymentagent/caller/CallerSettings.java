package dev.paymentagent.caller;

import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The configured callers, by name. */
@ConfigurationProperties("payments")
public record CallerSettings(@DefaultValue Map<String, Entry> callers) {

    public CallerSettings {
        callers.forEach((name, entry) -> entry.validate("payments.callers." + name));
    }

    /** @param keySha256 the hashes of the caller's keys. Having several lets a caller rotate them */
    public record Entry(
            @DefaultValue List<String> keySha256,
            @DefaultValue("client") Set<Role> roles,
            @Nullable String customer,
            @Nullable String paymentMethod,
            @Nullable String paymentMethodType,
            @Nullable String mandate,
            @Nullable Duration duplicateWindow,
            @DefaultValue Map<String, LimitSettings> limits) {

        @Nullable
        Payer payer() {
            return customer == null || paymentMethod == null
                    ? null
                    : new Payer(customer, paymentMethod, paymentMethodType, mandate);
        }

        private void validate(String prefix) {
            SettingException.require(!keySha256.isEmpty(), prefix + ".key-sha256 must be set");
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
