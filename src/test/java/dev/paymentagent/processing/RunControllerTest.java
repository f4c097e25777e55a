package dev.paymentagent.processing;

import static dev.paymentagent.testing.Samples.RUN_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.ArgumentMatchers.isNull;
import static org.mockito.Mockito.when;

import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.TripRepository;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;

class RunControllerTest extends ControllerSlice {

    private static final Run RUN =
            Samples.run("client", RunOutcome.NEEDS_CLARIFICATION, Samples.decision(new Outcome.Clarify("Whom?")));

    @Autowired
    RunQueryService queries;

    @Autowired
    RunRepository runs;

    @ParameterizedTest
    @ValueSource(strings = {"GET /runs", "GET /runs/patterns", "GET /runs/other"})
    void everyRoleReads(String route) {
        when(queries.get(any(), any())).thenThrow(RefusedException.notFound("run"));

        assertOpenOnlyTo(route, "client", "approver", "operator", "admin");
    }

    @Test
    void aRunComesWithItsEvents() {
        String event =
                "{\"version\":1,\"type\":\"task\",\"at\":\"2026-03-02T09:00:00Z\",\"elapsed_ms\":0,\"data\":{\"a\":1}}";
        when(queries.get(any(), eq(RUN_ID))).thenReturn(RUN);
        when(queries.get(any(), eq("other"))).thenThrow(RefusedException.notFound("run"));
        when(runs.events(RUN_ID)).thenReturn(List.of(Json.MAPPER.readTree(event)));

        assertReply(
                as("client", "GET /runs/" + RUN_ID),
                200,
                "{outcome: 'needs_clarification', message: 'Whom?', events: [" + event + "]}");
        assertReply(as("client", "GET /runs/other"), 404, "{code: 'not_found'}");
    }

    @Test
    void aListTakesADateOrATimeAndLeavesEventsOut() {
        when(queries.list(
                        new RunRepository.Filter(
                                "client",
                                "loop",
                                "paused",
                                Instant.parse("2026-03-01T00:00:00Z"),
                                Samples.NOW,
                                null,
                                null),
                        21))
                .thenReturn(List.of(RUN));

        assertThat(as("client", "GET /runs?breaker=loop&outcome=PAUSED&from=2026-03-01&to=" + Samples.NOW))
                .hasStatusOk()
                .bodyJson()
                .hasPath("data[0].id")
                .doesNotHavePath("data[0].events");
        assertReply(as("client", "GET /runs?from=yesterday"), 400, "{code: 'invalid_request'}");
    }

    @Test
    void patternsAreCountedOverAPeriod() {
        when(queries.patterns(any(), eq(Samples.NOW), isNull()))
                .thenReturn(List.of(new TripRepository.Pattern("loop", "spin", 2, Samples.NOW, RUN_ID)));

        assertReply(
                as("client", "GET /runs/patterns?from=" + Samples.NOW),
                200,
                "{data: [{breaker: 'loop', trigger: 'spin', count: 2}]}");
        assertReply(as("client", "GET /runs/patterns?limit=1"), 400, "{code: 'invalid_request'}");
    }
}
