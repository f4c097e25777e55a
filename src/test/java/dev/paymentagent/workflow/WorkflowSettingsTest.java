package dev.paymentagent.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.SettingException;
import java.math.BigDecimal;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class WorkflowSettingsTest {

    @EnableConfigurationProperties(WorkflowSettings.class)
    static class Binding {}

    private final ApplicationContextRunner runner = new ApplicationContextRunner().withUserConfiguration(Binding.class);

    @Test
    void theDefaultsAreThoseInTheManual() {
        runner.run(context -> assertThat(context.getBean(WorkflowSettings.class))
                .isEqualTo(new WorkflowSettings(new BigDecimal("1.00"), 200_000, Duration.ofHours(1), 4, 200)));
    }

    @ParameterizedTest
    @CsvSource({
        "max-cost-usd, 0",
        "max-tokens, 0",
        "max-pause, 0s",
        "concurrency, 0",
        "concurrency, 101",
        "max-open-per-caller, 0"
    })
    void aWrongValueIsNamed(String name, String value) {
        runner.withPropertyValues("payments.workflows." + name + "=" + value)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(SettingException.class)
                        .hasMessageStartingWith("payments.workflows." + name + " must"));
    }
}
