package dev.paymentagent.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.NodeTools;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;
import org.springframework.test.util.TestSocketUtils;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/** Single sign-on against oidc-provider, with its discovery document, its keys and its tokens. */
class RealIssuerIT {

    private static final String JWT = "spring.security.oauth2.resourceserver.jwt.";

    private Process issuer;
    private String issuerUrl;
    private String audience;
    private TestService service;

    // Started for each test, because a skip in @BeforeAll is not reported.
    @BeforeEach
    void start() throws IOException {
        issuer = NodeTools.start("issuer.mjs");
        issuerUrl = issuer.inputReader().readLine();
        int port = TestSocketUtils.findAvailableTcpPort();
        audience = "http://127.0.0.1:" + port + "/mcp";
        service = new TestService(TestService.all(TestService.caller("admin", "admin"), new String[] {
            "server.port=" + port,
            JWT + "issuer-uri=" + issuerUrl,
            JWT + "audiences=" + audience,
            "payments.sso.groups.approver=finance"
        }));
        putCaller("robot", "robot");
    }

    @AfterEach
    void stop() throws IOException {
        if (issuer != null) {
            issuer.destroy();
        }
        if (service != null) {
            service.close();
        }
    }

    @Test
    void tokensNameCallersAndPeople() {
        putCaller("analyst", "finance-1");
        Client withKey = service.client()
                .as(service.client()
                        .as("admin-key")
                        .post("/callers/analyst/keys", "")
                        .at("key"));
        String approval = "/payments/" + withKey.pay("1500").at("id") + "/approve";

        assertThat(signedIn("robot", audience).pay("5").at("caller")).isEqualTo("robot");
        assertThat(signedIn("robot", "https://other.example/").pay("6").status())
                .isEqualTo(401);
        assertThat(signedIn("stranger", audience).get("/payments").status()).isEqualTo(401);
        assertThat(signedIn("finance-1", audience).post(approval, "{}").at("detail"))
                .isEqualTo("A payment must be approved by a different caller.");
        assertThat(signedIn("finance-2", audience).post(approval, "{}").at("review/by"))
                .isEqualTo("sso:finance-2");
        assertThat(service.sandbox().status().charges()).isEqualTo(2);
    }

    @Test
    void theOfficialMcpClientFindsTheIssuerAndPays() throws Exception {
        Process client = NodeTools.start("mcp-oauth-client.mjs", audience, "robot", issuerUrl);
        try {
            Response paid =
                    new Response(200, null, new String(client.getInputStream().readAllBytes(), UTF_8));

            assertThat(client.waitFor()).isZero();
            assertThat(paid.at("caller") + " " + paid.at("status")).isEqualTo("robot succeeded");
            assertThat(service.sandbox().status().charges()).isOne();
        } finally {
            client.destroyForcibly();
        }
    }

    private void putCaller(String name, String subject) {
        String definition = "{\"subjects\": [\"" + subject + "\"], \"limits\": {\"USD\": {}}}";
        assertThat(service.client()
                        .as("admin-key")
                        .put("/callers/" + name, definition)
                        .status())
                .isEqualTo(200);
    }

    private Client signedIn(String subject, String resource) {
        String token = RestClient.create()
                .post()
                .uri(issuerUrl + "/token")
                .headers(headers -> headers.setBasicAuth(subject, "secret"))
                .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                .body("grant_type=client_credentials&resource=" + resource)
                .retrieve()
                .body(JsonNode.class)
                .path("access_token")
                .asString();
        return service.client().as(token);
    }
}
