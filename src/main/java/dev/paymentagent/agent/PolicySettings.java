package dev.paymentagent.agent;

import dev.paymentagent.decision.Policy;
import dev.paymentagent.payment.SettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings that apply to every caller's payments.  */
@ConfigurationProperties("payments")
public record PolicySettings(
        @DefaultValue Preflight preflight, @Nullable String riskAgent) {

    public record Preflight(
            @DefaultValue("off") Policy.Verifier verifier,
            @DefaultValue("3") int maxInvalidReports) {

        public Preflight {
            SettingException.require(
                    maxInvalidReports > 0, "payments.preflight.max-invalid-reports must be at least 1");
        }
    }
}
