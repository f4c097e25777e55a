package dev.paymentagent.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jwt.SignedJWT;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.NodeTools;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.test.util.TestSocketUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.util.UriComponentsBuilder;
import tools.jackson.databind.JsonNode;

/** Follows the manual's recipe against Keycloak itself. KEYCLOAK_HOME names its unpacked distribution. */
@EnabledIfEnvironmentVariable(named = "KEYCLOAK_HOME", matches = ".+")
class KeycloakIT {

    private static Process keycloak;
    private static String issuer;
    private static String origin;
    private static TestService service;

    @BeforeAll
    static void start() throws IOException {
        Path home = Path.of(System.getenv("KEYCLOAK_HOME"));
        int port = TestSocketUtils.findAvailableTcpPort();
        Files.copy(
                Path.of("src/test/resources/keycloak-realm.json"),
                Files.createDirectories(home.resolve("data/import")).resolve("company-realm.json"),
                StandardCopyOption.REPLACE_EXISTING);
        keycloak = new ProcessBuilder(
                        home.resolve("bin/kc.sh").toString(),
                        "start-dev",
                        "--import-realm",
                        "--db=dev-mem",
                        "--http-host=127.0.0.1",
                        "--http-port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", "keycloak.log").toFile())
                .start();
        issuer = "http://127.0.0.1:" + port + "/realms/company";
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(1))
                .failFast(() -> !keycloak.isAlive())
                .ignoreExceptions()
                .until(() ->
                        Jsoup.connect(issuer).ignoreContentType(true).execute().statusCode() == 200);

        int ours = TestSocketUtils.findAvailableTcpPort();
        origin = "http://127.0.0.1:" + ours;
        service = new TestService(
                "server.port=" + ours,
                SsoConfiguration.PREFIX + "issuer-uri=" + issuer,
                SsoConfiguration.PREFIX + "audiences=payment-agent",
                "payments.sso.scopes=payments",
                "payments.sso.groups.approver=finance",
                "payments.sso.console.client-id=console",
                "payments.callers.robot.subjects=robot-subject",
                "payments.callers.robot.currencies=USD",
                "payments.callers.member.subjects=member-subject");
    }

    @AfterAll
    static void stop() throws InterruptedException, IOException {
        keycloak.descendants().forEach(ProcessHandle::destroyForcibly);
        keycloak.destroyForcibly().waitFor();
        if (service != null) {
            service.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"RS256", "PS256", "ES256", "EdDSA"})
    void aTokenCountsUnderEachAlgorithmUnlessItWasChanged(String algorithm) throws Exception {
        // Keycloak makes a key when it first needs one, and the service asks for new keys only a few times in 10
        // seconds.
        service.clock.advance(Duration.ofSeconds(10));
        String token = tokenOf(algorithm, "payments");
        String[] parts = token.split("\\.");
        String changed = parts[0] + "." + tokenOf("robot", "").split("\\.")[1] + "." + parts[2];

        assertThat(SignedJWT.parse(token).getHeader().getAlgorithm()).hasToString(algorithm);
        assertThat(service.client().as(token).get("/me").at("roles/0")).isEqualTo("approver");
        assertThat(service.client().as(changed).get("/me").at("detail")).contains("signature");
    }

    @Test
    void aTokenWithoutTheScopeIsToldOfItsAudience() throws IOException {
        assertThat(service.client().as(tokenOf("RS256", "")).get("/me").at("detail"))
                .contains("audience", "[payment-agent]");
    }

    @Test
    void theOfficialMcpClientFindsTheIssuerAndPays() throws Exception {
        long before = service.sandbox().status().charges();
        Process client = NodeTools.start("mcp-oauth-client.mjs", origin + "/mcp", "robot", issuer);
        try {
            Response paid =
                    new Response(200, null, new String(client.getInputStream().readAllBytes(), UTF_8));

            assertThat(paid.at("caller") + " " + paid.at("status")).isEqualTo("robot succeeded");
            assertThat(service.sandbox().status().charges()).isEqualTo(before + 1);
        } finally {
            client.destroyForcibly();
        }
    }

    @Test
    void theOfficialMcpClientAsksForThePublishedScopeWhenAPersonSignsIn() throws Exception {
        long before = service.sandbox().status().charges();
        Process client = NodeTools.start("mcp-sign-in-client.mjs", origin + "/mcp", "assistant");
        try {
            String url = client.inputReader().readLine();
            try (Writer code = client.outputWriter()) {
                code.write(codeFrom(url));
            }
            Response paid = new Response(200, null, client.inputReader().readLine());

            assertThat(url).contains("scope=payments");
            assertThat(paid.at("caller") + " " + paid.at("status")).isEqualTo("member succeeded");
            assertThat(service.sandbox().status().charges()).isEqualTo(before + 1);
        } finally {
            client.destroyForcibly();
        }
    }

    @Test
    void aPersonSignsInToTheConsoleWithTheAccessTokenOrElseTheIdToken() throws Exception {
        String url = service.client().post("/sign-in/start", "").at("url");
        assertThat(url).contains("scope=openid%20payments");

        for (boolean withScope : List.of(true, false)) {
            String token = signIn(withScope);

            assertThat(SignedJWT.parse(token).getJWTClaimsSet().getClaim("typ")).isEqualTo(withScope ? "Bearer" : "ID");
            assertThat(service.client().as(token).get("/me").body()).contains("member", "approver");
        }
    }

    /** Without the scope, the access token lacks this service's audience. */
    private static String signIn(boolean withScope) throws IOException {
        Response start = service.client().post("/sign-in/start", "");
        String url = withScope ? start.at("url") : start.at("url").replace("%20payments", "");
        return RestClient.create()
                .post()
                .uri(origin + "/sign-in/finish")
                .header("Sign-In-Code", codeFrom(url))
                .header("Sign-In-Verifier", start.at("verifier"))
                .retrieve()
                .body(JsonNode.class)
                .path("access_token")
                .asString();
    }

    /** Fills in Keycloak's form, and returns the authorization code. */
    private static String codeFrom(String url) throws IOException {
        Connection.Response page = Jsoup.connect(url).execute();
        String back = Jsoup.connect(page.parse().selectFirst("form").attr("action"))
                .cookies(page.cookies())
                .data("username", "member", "password", "secret")
                .method(Connection.Method.POST)
                .followRedirects(false)
                .execute()
                .header("Location");
        return UriComponentsBuilder.fromUriString(back).build().getQueryParams().getFirst("code");
    }

    private static String tokenOf(String client, String scope) throws IOException {
        Connection request = Jsoup.connect(issuer + "/protocol/openid-connect/token")
                .ignoreContentType(true)
                .method(Connection.Method.POST)
                .data("grant_type", "client_credentials", "client_id", client, "client_secret", "secret");
        String body = (scope.isEmpty() ? request : request.data("scope", scope))
                .execute()
                .body();
        return Json.MAPPER.readTree(body).path("access_token").asString();
    }
}
