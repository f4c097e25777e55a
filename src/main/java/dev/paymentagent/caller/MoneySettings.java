package dev.paymentagent.caller;

import dev.paymentagent.payment.SettingException;
import java.util.Currency;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The currency and the limits that apply where nothing else is said. {@code limits} are by currency code. */
@ConfigurationProperties("payments")
public record MoneySettings(
        @DefaultValue("USD") String defaultCurrency,
        @DefaultValue Map<String, LimitSettings> limits) {

    public Currency currency() {
        return LimitSettings.currency("payments.default-currency", defaultCurrency);
    }

    public Map<String, Limits> byCurrency() {
        return LimitSettings.overlay("payments.limits", limits, LimitSettings.DEFAULTS);
    }

    /** A caller's own limits over the defaults, in each currency that it may use. */
    public Map<String, Limits> of(String caller, Powers powers) {
        String prefix = "payments.callers." + caller;
        Map<String, Limits> all = LimitSettings.overlay(prefix + ".limits", powers.limits(), byCurrency());
        Set<String> currencies = powers.currencies();
        if (currencies != null) {
            currencies.forEach(code -> SettingException.require(
                    all.containsKey(code),
                    prefix + ".currencies has " + code + ", which has no limits. Set " + prefix + ".limits." + code
                            + "."));
            all.keySet().retainAll(currencies);
        }
        return all;
    }
}
