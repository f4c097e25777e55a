package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.paymentagent.agent.FakeAgent.Reply;
import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.AgentReply.Verdict;
import dev.paymentagent.remote.LoopbackServer.Delivery;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class AgentOutcomesTest extends AgentFixture {

    private static final String ALLOW = "{\"decision\":\"allow\",\"score\":7}";

    static Stream<Arguments> verdicts() {
        AgentReply unscored = new AgentReply(Verdict.DENY, null, null, null);
        return Stream.of(
                arguments(Reply.allow(), ALLOWED),
                arguments(Reply.deny(), new AgentReply(Verdict.DENY, new BigDecimal(93), null, null)),
                arguments(Reply.review(), new AgentReply(Verdict.REVIEW, new BigDecimal(55), null, null)),
                arguments(Reply.refer("fraud-2"), new AgentReply(Verdict.REFER, null, "fraud-2", null)),
                arguments(Reply.verdict("{\"note\":1}", ALLOW, ALLOW), ALLOWED),
                arguments(Reply.message("{\"data\":" + ALLOW + "}"), ALLOWED),
                arguments(Reply.verdict("{\"decision\":\"deny\",\"score\":1e999999999}"), unscored),
                arguments(Reply.verdict("{\"decision\":\"deny\",\"score\":\"own words\"}"), unscored));
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments(Reply.task("t-1", "REJECTED", ALLOW), noVerdict("rejected")),
                arguments(Reply.state("INPUT_REQUIRED"), noVerdict("input_required")),
                arguments(Reply.state("AUTH_REQUIRED"), noVerdict("auth_required")),
                arguments(Reply.message("{\"text\":\"allow, in my own words\"}"), noVerdict("no_verdict")),
                arguments(Reply.raw(401, ""), noVerdict("unauthorized")),
                arguments(Reply.raw(403, ""), noVerdict("unauthorized")),
                arguments(Reply.raw(404, "own words"), noVerdict("http_404")),
                arguments(Reply.rpcError(-32009), noVerdict("rpc_32009")),
                arguments(Reply.rpcError(-32602), noVerdict("rpc_32602")),
                arguments(Reply.raw(200, "{\"id\":null,\"error\":{\"code\":-32700}}"), noVerdict("rpc_32700")));
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                arguments(Reply.task("t-1", "FAILED", ALLOW), failed("task_failed")),
                arguments(Reply.state("CANCELED"), failed("task_canceled")),
                arguments(Reply.state("UNSPECIFIED"), failed("unknown_state")),
                arguments(Reply.verdict(), failed("no_verdict")),
                arguments(Reply.verdict("{\"decision\":\"yes\"}"), failed("no_verdict")),
                arguments(Reply.verdict(ALLOW, "{\"decision\":\"deny\"}"), failed("no_verdict")),
                arguments(Reply.verdict(ALLOW, "{\"decision\":null}"), failed("no_verdict")),
                arguments(Reply.refer("my own words"), failed("no_verdict")),
                arguments(Reply.verdict("{\"decision\":\"deny\",\"decision\":\"allow\"}"), failed("malformed")),
                arguments(Reply.garbage(), failed("malformed")),
                arguments(Reply.rpc("result", "{}"), failed("malformed")),
                arguments(Reply.raw(200, "{\"id\":\"another\",\"result\":{}}"), failed("wrong_id")),
                arguments(Reply.rpcError(-32603), failed("rpc_error")),
                arguments(Reply.rpcError(-32006), failed("rpc_error")),
                arguments(Reply.serverError(), failed("server_error")),
                arguments(Reply.raw(429, ""), failed("rate_limited")),
                arguments(Reply.raw(200, " ".repeat(300_000)), failed("too_large")),
                arguments(Reply.allow().by(Delivery.DROP), failed("unreachable")));
    }

    @ParameterizedTest
    @MethodSource({"verdicts", "refusals", "failures"})
    void sendsThePaymentOnceAndKeepsNoneOfTheAgentsWords(Reply sent, AgentReply expected, CapturedOutput log) {
        agent.then(sent);

        assertThat(ask()).isEqualTo(expected);
        assertThat(agent.count()).isOne();
        assertThat(log.getAll()).doesNotContain("own words");
    }

    @Test
    void aFailedTaskCanBeExcused() {
        settings.setProperty("payments.agents.risk.failed-task-counts", "false");
        agent.then(Reply.failedTask());

        assertThat(ask()).isEqualTo(noVerdict("task_failed"));
    }

    @Test
    void ourMistakeIsLoggedAsAnError(CapturedOutput log) {
        agent.then(Reply.raw(401, ""));

        ask();

        assertThat(log.getAll()).containsPattern("ERROR.*payments.agents.risk");
    }
}
