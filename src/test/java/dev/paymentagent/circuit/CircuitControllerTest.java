package dev.paymentagent.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;

class CircuitControllerTest extends ControllerSlice {

    private static final String VERIFY = "POST /circuits/verify";

    @Autowired
    CircuitReportService reports;

    @Test
    void everyRoleReadsAndVerifies() {
        assertOpenOnlyTo("GET /circuits", "client", "approver", "operator", "admin");
        assertOpenOnlyTo(VERIFY, "client", "approver", "operator", "admin");
    }

    @Test
    void bothRoutesGiveAReport() {
        when(reports.report()).thenReturn(StateReport.of(List.of(), true));
        when(reports.verify(any())).thenAnswer(call -> StateReport.verify(call.getArgument(0), Samples.NOW, false));

        assertReply(as("client", "GET /circuits"), 200, "{overall_status: 'ALL_CLOSED', fallback_available: true}");
        assertReply(
                as("client", VERIFY, "[{'breaker': ' a '}]"),
                200,
                "{overall_status: 'DEGRADED', breakers: [{name: ' a ', state: 'UNKNOWN'}]}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                   | must be an array
            [{}, 7]                                              | [1] must be an object
            [{}, {"colour": "red"}]                              | [1] has an unknown field 'colour'
            [{"4242424242424242": 1}]                            | [0] has an unknown field '#'
            [{"name": 7}]                                        | [0].name must be a string
            [{"breaker": "a\\u0000"}]                            | [0].breaker must be text
            [{"name": "a", "breaker": "b"}]                      | [0].breaker is another word
            [{"failure_count": -1}]                              | [0].failure_count must be a whole number
            [{"failure_count": 2.5}]                             | [0].failure_count must be a whole number
            [{"failure_count": "3"}]                             | [0].failure_count must be a whole number
            [{"threshold": 0}]                                   | [0].threshold must be a whole number from 1
            [{"threshold": 4294967299}]                          | [0].threshold must be a whole number
            [{"cooldown_period_seconds": 1e999999999}]           | [0].cooldown_period_seconds must be a whole number
            [{"cooldown_period_seconds": 1e-999999999}]          | [0].cooldown_period_seconds must be a whole number
            [{"last_failure_timestamp": "2026-03-02T09:00:00"}]  | [0].last_failure_timestamp must be an ISO 8601 time
            [{"last_failure_timestamp": 1772442000}]             | [0].last_failure_timestamp must be an ISO 8601 time
            """)
    void refusesABadValueByIndexAndField(String metrics, String message) {
        assertThat(as("client", VERIFY, metrics))
                .hasStatus(400)
                .bodyJson()
                .extractingPath("detail")
                .asString()
                .contains(message);
        verifyNoInteractions(reports);
    }
}
