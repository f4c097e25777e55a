package dev.paymentagent.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.ModelReply.Cause;
import dev.paymentagent.json.Json;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;

class ServerErrorsTest extends ModelFixture {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SERVER_ERROR  | 500 | {"error":{"message":"PROSE"}}
            SERVER_ERROR  | 502 | <html>PROSE
            SERVER_ERROR  | 408 | PROSE
            SERVER_ERROR  | 200 | {"error":{"code":502,"message":"PROSE"}}
            SERVER_ERROR  | 200 | {"error":"PROSE"}
            SERVER_ERROR  | 200 | {"choices":[{"error":{"code":503},"message":{"content":"PROSE"}}]}
            SERVER_ERROR  | 200 | {"choices":[{"finish_reason":"error","message":{"content":"PROSE"}}]}
            RATE_LIMITED  | 200 | {"error":{"code":429,"message":"PROSE"}}
            RATE_LIMITED  | 429 | {"error":{"code":"rate_limit_exceeded","message":"PROSE"}}
            RATE_LIMITED  | 429 | [{"error":{"code":429,"message":"PROSE insufficient_quota, quota exceeded"}}]
            QUOTA         | 429 | {"error":{"code":"insufficient_quota","message":"PROSE"}}
            QUOTA         | 429 | {"error":{"type":"insufficient_quota","code":null,"message":"PROSE"}}
            QUOTA         | 200 | {"error":{"code":402,"message":"PROSE"}}
            UNAUTHORIZED  | 401 | {"error":{"message":"PROSE"}}
            UNAUTHORIZED  | 403 | PROSE
            FILTERED      | 400 | {"error":{"code":"content_filter","message":"PROSE"}}
            FILTERED      | 403 | {"error":{"code":403,"metadata":{"flagged_input":"PROSE"}}}
            FILTERED      | 200 | {"choices":[{"finish_reason":"content_filter"}]}
            FILTERED      | 200 | {"choices":[{"message":{"refusal":"PROSE"}}]}
            MALFORMED     | 400 | {"error":{"code":"tool_use_failed","failed_generation":"PROSE"}}
            MALFORMED     | 200 | {"choices":[]}
            MALFORMED     | 200 | {"id":"PROSE"}
            MALFORMED     | 200 | <html>PROSE
            MALFORMED     | 200 | ''
            MALFORMED     | 200 | {"choices":[{"message":{"content":"PROSE"
            MALFORMED     | 200 | {"choices":[{"message":{"tool_calls":[{"id":"PROSE"}]}}]}
            MALFORMED     | 200 | {"choices":[{"message":{"tool_calls":"PROSE"}}]}
            MALFORMED     | 200 | {"choices":[{"message":{"tool_calls":[{"function":{"name":"x","arguments":{"a":1,"a":2}}}]}}]}
            MISCONFIGURED | 404 | PROSE
            MISCONFIGURED | 200 | {"error":{"type":"invalid_request_error","message":"PROSE"}}
            """)
    void classifiesWithoutRetryingOrQuoting(Cause cause, int status, String body, CapturedOutput log) {
        ModelReply reply = answered(Reply.raw(status, body));

        assertThat(reply.failure().cause()).isEqualTo(cause);
        assertThat(reply.failure().detail()).doesNotContain("The model client failed");
        assertThat(reply + log.getAll()).doesNotContain("PROSE", INSTRUCTION);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            temperature does not support 0.2                   | spring.ai.openai.chat.temperature
            Unsupported parameter: max_tokens                  | payments.agent.token-limit-field
            Extra inputs are not permitted: max_completion_tokens | payments.agent.token-limit-field
            Function tools with reasoning_effort are not supported | spring.ai.openai.chat.reasoning-effort to none
            this model does not support tools                  | tool calling
            no such model                                      | spring.ai.openai.chat.model
            """)
    void namesTheRemedyForARejectedSetting(String complaint, String remedy) {
        ModelReply reply = answered(Reply.raw(400, Json.write(Map.of("error", Map.of("message", complaint)))));

        assertThat(reply.failure().cause()).isEqualTo(Cause.MISCONFIGURED);
        assertThat(reply.failure().detail()).contains(remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Retry-After    | 3                             | PT3S
            Retry-After    | 0.5                           | PT0.5S
            retry-after-ms | 250                           | PT0.25S
            Retry-After    | Fri, 25 Dec 2026 10:00:07 GMT | PT7S
            Retry-After    | Fri, 25 Dec 2026 09:00:00 GMT | PT0S
            Retry-After    | -1                            |
            Retry-After    | 99999999999999999999          |
            """)
    void passesOnHowLongToWait(String header, String value, Duration wait) {
        Reply limited = Reply.raw(429, "{}")
                .header("Date", "Fri, 25 Dec 2026 10:00:00 GMT")
                .header(header, value);

        assertThat(answered(limited).failure().retryAfter()).isEqualTo(wait);
    }

    @Test
    void aSpentQuotaIsLoggedAsAnError(CapturedOutput log) {
        answered(Reply.raw(429, "{\"error\":{\"code\":\"insufficient_quota\"}}"));

        assertThat(log.getAll()).containsPattern("ERROR.*out of quota");
    }

    @Test
    void aFilteredReplyLosesItsCallButKeepsItsCost() {
        ModelReply reply =
                answered(Reply.pay("50", "USD").finishReason("content_filter").usage(90, 4));

        assertThat(reply.calls()).isEmpty();
        assertThat(reply.usage()).isEqualTo(new ModelReply.Usage(90, 4));
    }

    @Test
    void followsNoRedirect() {
        ModelReply reply = answered(Reply.raw(307, "").header("Location", model.url() + "/elsewhere"));

        assertThat(reply.failure().detail()).contains("Redirects are not followed");
    }
}
