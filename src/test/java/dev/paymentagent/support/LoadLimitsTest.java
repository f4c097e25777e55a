package dev.paymentagent.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.SettingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

class LoadLimitsTest {

    private final MockEnvironment settings = new MockEnvironment().withProperty("server.tomcat.threads.max", "1600");

    @Test
    void eachBoundFollowsFromTheOneAboveIt() {
        assertThat(LoadLimits.from(settings)).isEqualTo(new LoadLimits(1200, 1500, 0));
        assertThat(LoadLimits.from(settings).maxWaitingRuns()).isEqualTo(1350);
        assertThat(LoadLimits.from(settings.withProperty("server.tomcat.threads.max", "3")))
                .isEqualTo(new LoadLimits(1, 2, 0));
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
        assertThatThrownBy(() -> LoadLimits.from(settings.withProperty(setting, value)))
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith(setting);
    }
}
