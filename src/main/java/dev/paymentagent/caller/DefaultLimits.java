package dev.paymentagent.caller;

import dev.paymentagent.payment.SettingException;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param limits by currency code, for every caller that has none of its own */
@ConfigurationProperties("payments")
public record DefaultLimits(@DefaultValue Map<String, LimitSettings> limits) {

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
