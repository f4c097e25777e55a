package dev.paymentagent.replay;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.when;

import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@WebMvcTest(ReplayController.class)
@MockitoBean(types = {ChatModelClient.class, PolicyFactory.class})
class ReplayControllerTest extends ControllerSlice {

    private static final String RUN = "/runs/" + Samples.RUN_ID;
    private static final Recording RECORDING =
            Packet.read(Json.MAPPER.readTree(Path.of("src/test/resources/packets/policy-per_payment.json")));

    @MockitoBean
    RecordingService recordings;

    @Autowired
    RunQueryService runs;

    @BeforeEach
    void storeOneRun() {
        Run run = Samples.run("client", RunOutcome.POLICY_DENIED, Samples.decision(Outcome.clarify("Who?")));
        doThrow(RefusedException.notFound("run")).when(runs).get(any(), any());
        doReturn(run).when(runs).get(any(), eq(run.id()));
        when(recordings.of(run.id())).thenReturn(RECORDING);
        when(recordings.packet(run))
                .thenReturn(Packet.of(RECORDING, new Packet.RunRow(null, "policy_denied", null, Samples.NOW)));
    }

    @Test
    void onlyAnOperatorMayReadAPacketOrReplay() {
        assertOpenOnlyTo("GET " + RUN + "/packet", "operator");
        assertOpenOnlyTo("POST " + RUN + "/replay", "operator");
        assertOpenOnlyTo("POST /replays", "operator");
    }

    @Test
    void aPacketNamesItsTrigger() {
        assertReply(
                as("operator", "GET " + RUN + "/packet"),
                200,
                "{format_version: 1, payment_id: null, trigger: {breaker: 'policy:per_payment'}}");
    }

    @Test
    void theLevelDependsOnWhetherThereAreChanges() {
        assertReply(as("operator", "POST " + RUN + "/replay"), 200, "{level: 'deterministic', matches: true}");
        assertReply(
                as("operator", "POST " + RUN + "/replay", "{'level': null, 'changes': null}"),
                200,
                "{level: 'deterministic'}");
        assertReply(
                as(
                        "operator",
                        "POST " + RUN + "/replay",
                        "{'changes': {'tools': {'process-payment': false, 'ask_user': null}}}"),
                200,
                "{level: 'counterfactual', matches: false}");
    }

    @Test
    void aSetCountsEachRunOnce() {
        String body = "{'run_ids': ['%1$s', '%1$s']}".formatted(Samples.RUN_ID);

        assertReply(as("operator", "POST /replays", body), 200, "{matches: true, matched: 1, differed: 0}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                                                  | run_ids must name at least one run
            {'run_ids': 'a'}                                    | run_ids must be an array
            {'run_ids': ['a'], 'level': 'live'}                 | level must be one of trace, deterministic, full, counterfactual
            {'run_ids': ['a'], 'changes': 7}                    | changes must be an object
            {'run_ids': ['a'], 'changes': {'repairs': 'many'}}  | changes.thresholds.repairs must be a whole number of at most 9 digits
            {'run_ids': ['a'], 'changes': {'model': 'other'}}   | changes.model needs a model: set spring.ai.openai.api-key or .base-url""")
    void aWrongFieldIsA400ThatNamesIt(String body, String detail) {
        assertReply(as("operator", "POST /replays", body), 400, "{code: 'invalid_request', detail: '" + detail + "'}");
    }

    @Test
    void anUnknownRunIsA404() {
        assertReply(as("operator", "GET /runs/run_none/packet"), 404, "{code: 'not_found'}");
        assertReply(as("operator", "POST /runs/run_none/replay"), 404, "{code: 'not_found'}");
        assertReply(as("operator", "POST /replays", "{'run_ids': ['run_none']}"), 404, "{code: 'not_found'}");
    }

    @Test
    void aRunWhoseEventsHaveExpiredIsA409() {
        when(recordings.of(Samples.RUN_ID)).thenThrow(new RefusedException(ErrorCode.WRONG_STATE, "It has no record."));

        assertReply(as("operator", "POST " + RUN + "/replay"), 409, "{code: 'wrong_state'}");
    }
}
