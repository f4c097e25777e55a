package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.ApiDescription;
import dev.paymentagent.testing.ApiDescription.Operation;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Every route of the OpenAPI description: that it is served, and what it does with bad input. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryRouteTest extends AbstractServiceTest {

    private static final Map<String, byte[]> BAD_BODIES = Map.of(
            "cut", utf8("{\"amount\":\"50"),
            "repeated field", utf8("{\"amount\":\"5\",\"amount\":\"50\"}"),
            "unknown field", utf8("{\"amont\":\"5\"}"),
            "deeply nested", utf8("[".repeat(30_000)),
            "badly encoded", new byte[] {'{', '"', (byte) 0xc3, '(', '"', ':', '1', '}'},
            "oversized", utf8("{\"reason\":\"" + "a".repeat(70_000) + "\"}"),
            "huge exponent", utf8("{\"amount\":1e999999999,\"more_tokens\":1e9999999999999}"),
            "trailing text", utf8("{\"amount\":\"5\"} {\"amount\":\"50\"}"),
            "not an object", utf8("\"text\""));

    private Client client;

    @BeforeEach
    void start() {
        client = service.client();
    }

    /** The routes that take a file have other limits, and tests of their own. */
    Stream<Operation> withABody() {
        return ApiDescription.of(service.client()).operations().stream()
                .filter(operation -> operation
                                .definition()
                                .at("/requestBody/content")
                                .has("application/json")
                        && !operation.definition().at("/requestBody/content").has("text/csv")
                        && !operation.path().startsWith("/webhooks"));
    }

    @Test
    void theDescriptionHasExactlyTheRoutesThatAreServed() {
        Stream<String> served = service
                .bean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .keySet()
                .stream()
                .flatMap(route -> route.getMethodsCondition().getMethods().stream()
                        .flatMap(method -> route.getPatternValues().stream().map(path -> method + " " + path)));

        assertThat(served.filter(route -> !route.matches("\\w+ /(v3/api-docs|sign-in).*"))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(ApiDescription.of(client).operations().stream()
                        .map(Operation::toString)
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("withABody")
    void aBadBodyIsRefusedAndNothingIsCharged(Operation operation) {
        Response held = client.pay("2000");
        String id = held.at(operation.path().startsWith("/runs") ? "run_id" : "id");
        String path = operation.path().replace("{id}", id).replace("{name}", "ask_user");

        assertRefusesBadBodies(operation.method(), path);
        assertThat(service.sandbox().status().calls()).isZero();
    }

    @Test
    void everyDescribedQueryParameterIsKnownToItsRoute() {
        List<String> queries = ApiDescription.of(client).operations().stream()
                .filter(operation -> operation.method().equals("GET"))
                .flatMap(operation -> operation
                        .definition()
                        .path("parameters")
                        .valueStream()
                        .filter(parameter -> parameter.path("in").asString().equals("query"))
                        .map(parameter -> operation.path().replace("{id}", "x") + "?"
                                + parameter.path("name").asString() + "=1"))
                .toList();

        assertThat(queries)
                .contains("/payments?settled_from=1")
                .noneMatch(query -> client.get(query).body().contains("unknown or repeated parameter"));
    }

    @Test
    void aFormWithNoBoundaryIsAServerErrorOnNoRoute() {
        Client confused = client.with("Content-Type", "multipart/form-data");

        assertThat(ApiDescription.of(client).operations())
                .filteredOn(operation ->
                        confused.send(operation.method(), operation.path().replaceAll("\\{\\w+}", "x"), new byte[0])
                                        .status()
                                >= 500)
                .isEmpty();
        assertThat(confused.send("DELETE", "/budgets/x", new byte[0]).at("detail"))
                .contains("not a valid multipart form");
    }

    @Test
    void aCancelWithABadBodyWithdrawsNothing() {
        Response held = client.pay("2000");

        assertRefusesBadBodies("POST", "/runs/" + held.at("run_id") + "/cancel");
        assertThat(client.get("/payments/" + held.at("id")).at("status")).isEqualTo("awaiting_approval");
    }

    @Test
    void theActuatorIsAsStrictAsTheRest() {
        String path = "/actuator/circuitbreakers/paymentService";

        assertRefusesBadBodies("POST", path);
        assertThat(client.post(path, "{\"updateState\":\"CLOSE\",\"updateState\":\"FORCE_OPEN\"}")
                        .at("detail"))
                .contains("repeated field 'updateState'");
        assertThat(client.post(path, "{\"updateState\":\"AJAR\"}").at("detail")).contains("updateState must be one of");
        assertThat(client.post(path, "").at("detail")).contains("empty");
        assertThat(client.get("/circuits").at("overall_status")).isEqualTo("ALL_CLOSED");

        assertThat(client.post(path, "{\"updateState\":\"FORCE_OPEN\"}").at("currentState"))
                .isEqualTo("FORCED_OPEN");
        assertThat(client.post(path, "{\"updateState\":\"CLOSE\"}").at("currentState"))
                .isEqualTo("CLOSED");
        assertThat(client.get("/actuator/circuitbreakerevents/paymentService/state_transition")
                        .body())
                .contains("FORCED_OPEN");
    }

    @Test
    void whatTheServerCannotParseIsAProblemWithAnUnknownOutcome() {
        assertThat(List.of(
                        client.get("/payments/%00"),
                        client.key("k".repeat(33_000)).pay("5")))
                .extracting(Response::summary)
                .containsOnly("400 invalid_request unknown");
        assertThat(service.sandbox().status().calls()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                         | empty
            {}                                         | instruction or amount is required
            {"amount": "5", "amount": "6"}             | repeated field 'amount'
            {"amount": "5", "note": "x"}               | unknown field 'note'
            {"amount": "0"}                            | amount must be more than zero
            {"amount": -5}                             | amount must be more than zero
            {"amount": "1,000"}                        | amount must be a positive decimal
            {"amount": true}                           | amount must be a positive decimal
            {"amount": 0.001}                          | too many decimals
            {"amount": 50.0000000000000001}            | too many decimals
            {"amount": 1e-999999999}                   | amount is out of range
            {"amount": "80.5", "currency": "jpy"}      | JPY has 0
            {"amount": "5", "currency": "dollars"}     | currency must be an ISO 4217 code
            {"amount": "5", "reference": "a\\u0000b"}  | reference must not contain a NUL
            {"amount": "5", "reference": "\\ud800"}    | reference must not contain
            {"amount": "5", "payee": " "}              | payee must not be blank
            {"amount": "5", "payment_method": "pm_1"}  | needs customer
            {"amount": "5", "instruction": "Pay $5"}   | not both
            {"instruction": 5}                         | instruction must be a string
            {"amount": "5", "reference": "4242424242424242"} | reference holds what looks like a card number
            {"amount": "5", "4242424242424242": 1}     | unknown field '#'
            """)
    void theCauseIsNamed(String body, String cause) {
        Response reply = client.post("/payments", body);

        assertThat(reply.summary()).isEqualTo("400 invalid_request no");
        assertThat(reply.at("detail")).contains(cause);
    }

    @Test
    void anInstructionMayHaveTwoThousandCharacters() {
        assertThat(client.preview("é".repeat(2000)).status()).isEqualTo(200);
        assertThat(client.say("é".repeat(2001)).summary()).isEqualTo("413 too_large no");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aBodyAsAnEditorSavesItReadsTheSame(String charset) {
        byte[] json =
                "\uFEFF{\r\n\"amount\": \" 50 \",\r\n\"currency\": \"eur\"\r\n}\r\n".getBytes(Charset.forName(charset));
        byte[] text = "\uFEFFPay €50\r\n".getBytes(Charset.forName(charset));

        for (Response paid : List.of(
                client.send("POST", "/payments", json),
                client.with("Content-Type", "text/plain").send("POST", "/payments", text))) {
            assertThat(paid.at("amount") + " " + paid.at("currency")).isEqualTo("50.00 EUR");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/payments?limit=0, limit", "/payments?limit=99999999999, limit", "/payments?status=lost, status",
        "/payments?cursor=x, cursor", "/payments?refrence=a, refrence", "/payments?reference=%00, reference",
        "/payments?reference=%c3%28, query string", "/runs?from=yesterday, from", "/runs?to=2026-13-45, to",
        "/actuator/circuitbreakerevents/paymentService/odd, event type"
    })
    void aBadQueryNamesItsParameter(String target, String cause) {
        Response reply = client.get(target);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.at("detail")).contains(cause);
    }

    @Test
    void unknownRoutesAndMethodsAreProblemsToo() {
        assertThat(client.get("/nowhere").at("code")).isEqualTo("not_found");
        assertThat(client.get("/payments/a;b").at("code")).isEqualTo("invalid_request");
        assertThat(client.put("/payments", "{}").at("code")).isEqualTo("method_not_allowed");
    }

    @Test
    void noAcceptHeaderCanHideThatMoneyMoved() {
        assertThat(client.with("Accept", "text/html").pay("5").summary()).isEqualTo("201 succeeded yes");
    }

    @Test
    void anotherSiteCannotPayThroughTheOpenDefault() {
        Client page = client.with("Content-Type", "text/plain");

        assertThat(page.with("Origin", "https://other.example")
                        .post("/payments", "Pay $5")
                        .status())
                .isEqualTo(403);
        assertThat(page.with("Origin", "null").post("/payments", "Pay $5").status())
                .isEqualTo(403);
        assertThat(page.with("Origin", client.baseUrl())
                        .post("/payments", "Pay $5")
                        .status())
                .isEqualTo(201);
        assertThat(service.sandbox().status().charges()).isEqualTo(1);
    }

    @Test
    void swaggerUiIsServedFromTheJar() {
        Matcher assets = Pattern.compile("(?:src|href)=\"(/[^\"]+)\"")
                .matcher(client.get("/swagger-ui.html").body());

        assertThat(assets.results().map(asset -> client.get(asset.group(1)).status()))
                .containsExactly(200, 200, 200);
        assertThat(client.get("/v3/api-docs").at("paths/~1payments/post/operationId"))
                .isEqualTo("pay");
    }

    private void assertRefusesBadBodies(String method, String path) {
        BAD_BODIES.forEach((kind, body) -> {
            Response reply = client.send(method, path, body);
            assertThat(reply.at("code")).as(kind).isEqualTo(kind.equals("oversized") ? "too_large" : "invalid_request");
        });
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
