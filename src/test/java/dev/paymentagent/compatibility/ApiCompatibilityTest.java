package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.AbstractServiceTest;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Today's generated description against the API that each release described. */
class ApiCompatibilityTest extends AbstractServiceTest {

    static Stream<Release> releases() throws IOException {
        return Release.all();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void itsApiIsStillServed(Release release) {
        assertThat(ApiComparison.breaks(release.read("openapi.json"), today())).isEmpty();
    }

    /** Release 0.1.0 described these as any text, so the comparison cannot see them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ErrorCode  | invalid_request idempotency_key_required unauthenticated declined forbidden policy_denied \
                         not_found method_not_allowed in_progress duplicate_reference not_paid wrong_state too_large \
                         unsupported_media_type needs_clarification run_stopped idempotency_key_reused rate_limited \
                         internal_error provider_unavailable circuit_open model_unavailable overloaded storage_unavailable
            RunOutcome | succeeded pending awaiting_approval declined failed cancelled paused expired answered previewed \
                         invalid_request policy_denied in_progress duplicate_reference not_paid needs_clarification \
                         run_stopped circuit_open model_unavailable storage_unavailable
            Entrance   | rest preview mcp workflow import check
            """)
    void everyCodeIsStillDescribed(String schema, String codes) {
        assertThat(today().at("/components/schemas/" + schema + "/enum")
                        .valueStream()
                        .map(JsonNode::asString))
                .contains(codes.split(" +"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /paths                                   | /payments/preview | post /payments/preview is gone
            /paths/~1payments/post                   | operationId       | post /payments has another operation id
            /paths/~1payments/post/responses         | 202               | post /payments 202 is gone
            /paths/~1payments/get                    | parameters        | .query:status is gone
            /paths/~1payments/post/requestBody/content | text/plain      | text/plain is gone
            /components/schemas/Payment/properties   | amount            | .data[] .amount is gone
            /components/schemas/Payment              | required          | whether "charged" is required
            /components/schemas/Problem/properties   | retryable         | .retryable is gone
            /components/schemas/Charged              | enum              | has lost the value "unknown"
            /components/schemas/PaymentRequest/properties       | payee    | .payee is gone
            /components/schemas/PaymentRequest/properties/payee | nullable | whether it may be null
            """)
    void aRenameIsABreak(String owner, String name, String expected) {
        JsonNode changed = today();
        ObjectNode object = (ObjectNode) changed.at(owner);
        object.set("renamed", object.remove(name));

        assertThat(ApiComparison.breaks(today(), changed)).anyMatch(found -> found.contains(expected));
    }

    @Test
    void aNewFieldIsABreakOnlyIfARequestMustHaveIt() {
        JsonNode changed = today();
        ObjectNode refund = (ObjectNode) changed.at("/components/schemas/RefundRequest");
        refund.withObjectProperty("properties").putObject("note");
        assertThat(ApiComparison.breaks(today(), changed)).isEmpty();

        refund.withArrayProperty("required").add("note");
        assertThat(ApiComparison.breaks(today(), changed))
                .hasSize(2)
                .allMatch(found -> found.contains("whether \"note\" is required"));
    }

    private JsonNode today() {
        return service.client().get("/v3/api-docs").json();
    }
}
