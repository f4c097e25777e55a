package dev.paymentagent.workflow;

import dev.paymentagent.payment.SettingException;
import java.math.BigDecimal;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param maxCostUsd with {@code maxTokens}, the budget of a workflow that states none
 * @param maxPause how long one outage may pause a workflow before its steps fail
 * @param concurrency how many steps this replica runs at once, each from a different workflow
 * @param maxOpenPerCaller how many workflows that have not ended one caller may have
 */
@ConfigurationProperties("payments.workflows")
public record WorkflowSettings(
        @DefaultValue("1.00") BigDecimal maxCostUsd,
        @DefaultValue("200000") long maxTokens,
        @DefaultValue("1h") Duration maxPause,
        @DefaultValue("4") int concurrency,
        @DefaultValue("200") int maxOpenPerCaller) {

    public WorkflowSettings {
        SettingException.require(maxCostUsd.signum() > 0, "payments.workflows.max-cost-usd must be more than zero");
        SettingException.require(maxTokens > 0, "payments.workflows.max-tokens must be at least 1");
        SettingException.require(maxOpenPerCaller > 0, "payments.workflows.max-open-per-caller must be at least 1");
        SettingException.requirePositive("payments.workflows.max-pause", maxPause);
        SettingException.require(
                concurrency >= 1 && concurrency <= 100, "payments.workflows.concurrency must be from 1 to 100");
    }
}
