package dev.paymentagent.workflow;

import dev.paymentagent.payment.SettingException;
import java.math.BigDecimal;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param maxCostUsd with {@code maxTokens}, the budget of a workflow that states none
 * @param maxPause how long a workflow waits out one outage before its steps fail
 */
@ConfigurationProperties("payments.workflows")
record WorkflowSettings(
        @DefaultValue("1.00") BigDecimal maxCostUsd,
        @DefaultValue("200000") long maxTokens,
        @DefaultValue("1h") Duration maxPause) {

    WorkflowSettings {
        SettingException.require(maxCostUsd.signum() > 0, "payments.workflows.max-cost-usd must be more than zero");
        SettingException.require(maxTokens > 0, "payments.workflows.max-tokens must be at least 1");
        SettingException.require(
                maxPause.compareTo(Duration.ZERO) > 0, "payments.workflows.max-pause must be longer than zero");
    }
}
