package dev.paymentagent.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.admission.LoadLimits;
import dev.paymentagent.payment.SettingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class LoadLimitsTest {
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withUserConfiguration(AppConfiguration.class)
            .withPropertyValues("server.tomcat.threads.max=1600");

    @Test
    void eachBoundFollowsFromTheOneAboveIt() {
        runner.run(context -> {
            assertThat(context.getBean(LoadLimits.class)).isEqualTo(new LoadLimits(1200, 1500, 0));
            assertThat(context.getBean(LoadLimits.class).maxWaitingRuns()).isEqualTo(1350);
        });
        runner.withPropertyValues("server.tomcat.threads.max=3")
                .run(context -> assertThat(context.getBean(LoadLimits.class)).isEqualTo(new LoadLimits(1, 2, 0)));
    }

    @ParameterizedTest
    @CsvSource({
        "payments.max-requests, 1600",
        "payments.max-requests, 1",
        "payments.max-model-runs, 1500",
        "payments.max-model-runs, 0",
        "payments.rate-limit, -1",
        "payments.rate-limit, NaN",
        "server.tomcat.threads.max, 2"
    })
    void aWrongValueIsNamed(String setting, String value) {
        runner.withPropertyValues(setting + "=" + value)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(SettingException.class)
                        .hasMessageStartingWith(setting));
    }
}
