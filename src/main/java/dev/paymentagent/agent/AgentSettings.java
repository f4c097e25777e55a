package dev.paymentagent.agent;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.decision.RiskClass;
import dev.paymentagent.payment.SettingException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The agent's settings other than its thresholds, which {@link ThresholdSettings} binds from the same prefix. */
@ConfigurationProperties("payments.agent")
public record AgentSettings(
        @DefaultValue("0") BigDecimal fallbackApprovalAbove,
        @Nullable String prompt,
        @DefaultValue("false") boolean rulesFirst,
        @DefaultValue Map<String, Price> prices,
        @DefaultValue Map<RiskClass, ThresholdSettings> classes,
        @DefaultValue Map<Tool, ThresholdSettings> tools) {

    /** This is more than most models cost, because an unknown price must not count as free. */
    private static final Price UNKNOWN_PRICE = new Price(new BigDecimal("2.50"), BigDecimal.TEN);

    public AgentSettings {
        SettingException.require(
                fallbackApprovalAbove.signum() >= 0, "payments.agent.fallback-approval-above must not be negative");
    }

    Policy.Model priced(String circuit, String model) {
        Price price = prices.getOrDefault(model, UNKNOWN_PRICE);
        return new Policy.Model(circuit, model, price.inputUsdPerMillion(), price.outputUsdPerMillion());
    }

    public record Price(BigDecimal inputUsdPerMillion, BigDecimal outputUsdPerMillion) {
        public Price {
            SettingException.require(
                    Stream.of(inputUsdPerMillion, outputUsdPerMillion)
                            .allMatch(usd -> usd != null && usd.signum() >= 0),
                    "payments.agent.prices.<model> needs input-usd-per-million and output-usd-per-million, not negative");
        }
    }
}
