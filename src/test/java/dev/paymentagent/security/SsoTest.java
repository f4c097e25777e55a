package dev.paymentagent.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.paymentagent.json.Json;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The tokens that a real issuer would not make, and an issuer that fails. {@link RealIssuerIT} has the rest. */
class SsoTest extends AbstractServiceTest {

    private static final String AUDIENCE = "https://pay.example.com/mcp";
    private static final RSAKey KEY = newKey("first");
    private static final AtomicInteger KEY_REQUESTS = new AtomicInteger();
    private static volatile List<JWK> published = List.of(KEY);
    private static final LoopbackServer ISSUER = new LoopbackServer(SsoTest::issue);

    private Client admin;

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry registry) {
        register(registry, TestService.caller("admin", "admin"), new String[] {
            SsoConfiguration.PREFIX + "issuer-uri=" + ISSUER.origin(),
            SsoConfiguration.PREFIX + "audiences=" + AUDIENCE,
            "payments.public-url=https://pay.example.com",
            "payments.sso.groups-claim=realm_access.roles",
            "payments.sso.groups.approver=finance,board",
            "payments.callers.shop.subjects=shop-subject",
            "payments.sso.scopes=api://pay/use offline_access",
            "payments.sso.console.client-id=console",
            "payments.callers.shop.limits.USD.second-approval-above=2000",
            "payments.callers.shop.currencies=USD"
        });
    }

    @AfterAll
    static void stop() {
        ISSUER.close();
    }

    @BeforeEach
    void connect() {
        published = List.of(KEY);
        service.clock.advance(Duration.ofSeconds(10));
        admin = service.client().as("admin-key");
    }

    @Test
    void aTokenThatIsWrongInAnyWayGetsNothing() {
        assertThat(as(claims("shop-subject"), KEY).get("/me").at("name")).isEqualTo("shop");

        assertThat(Stream.of(
                                as(claims("shop-subject").issuer("https://other.example"), KEY),
                                as(claims("shop-subject").audience("other"), KEY),
                                as(
                                        claims("shop-subject")
                                                .expirationTime(
                                                        Date.from(Instant.now().minusSeconds(120))),
                                        KEY),
                                as(claims("shop-subject").expirationTime(null), KEY),
                                as(claims("shop-subject"), newKey("first")),
                                as(claims(null, "finance"), KEY),
                                as(claims("shop"), KEY),
                                as(claims("stranger", "sales"), KEY),
                                service.client()
                                        .as(new PlainJWT(claims("shop-subject").build()).serialize()),
                                service.client().as("eyJ.."))
                        .map(client -> client.pay("5").status()))
                .containsOnly(401);
        assertThat(service.sandbox().status().charges()).isZero();
    }

    @Test
    void aPersonGetsRolesFromGroupsAndStaysOnePersonAfterGettingACaller() {
        Client person = as(claims("person", "board"), KEY);
        String approval =
                "/payments/" + as(claims("shop-subject"), KEY).pay("2500").at("id") + "/approve";
        assertThat(person.get("/me").at("name")).isEqualTo("sso:person");
        assertThat(person.get("/circuits").status()).isEqualTo(200);
        assertThat(person.pay("5").status()).isEqualTo(403);
        assertThat(person.post(approval, "{}").status()).isEqualTo(202);

        admin.put("/callers/director", "{\"roles\": [\"approver\"], \"subjects\": [\"person\"]}");
        Client withKey =
                service.client().as(admin.post("/callers/director/keys", "").at("key"));

        assertThat(withKey.post(approval, "{}").at("detail")).startsWith("You have already approved it.");
        admin.post("/callers/director/suspend", "{\"reason\": \"Left\"}");
        assertThat(person.get("/payments").status()).isEqualTo(403);
        assertThat(admin.put("/callers/other", "{\"subjects\": [\"person\"]}").status())
                .isEqualTo(409);
        assertThat(as(claims("colleague", "finance"), KEY).post(approval, "{}").at("hold/first_approval/by"))
                .isEqualTo("sso:colleague");
        assertThat(service.sandbox().status().charges()).isZero();
    }

    @Test
    void eachRefusalNamesItsCause() {
        Date later = Date.from(Instant.now().plusSeconds(300));
        Map<String, Client> causes = Map.of(
                "issuer is https://other.example", as(claims("a").issuer("https://other.example"), KEY),
                "audience is [other]", as(claims("a").audience("other"), KEY),
                "audience is missing", as(claims("a").audience((String) null), KEY),
                "expired at", as(claims("a").expirationTime(new Date(1000)), KEY),
                "not valid before", as(claims("a").notBeforeTime(later), KEY),
                "signature matches no public key", as(claims("a"), newKey("first")),
                "none of the token's groups", as(claims("a", "sales"), KEY),
                "no claim named realm_access.roles", as(claims("a").claim("realm_access", null), KEY),
                "too many",
                        as(
                                claims("a").claim("realm_access", null).claim("_claim_names", Map.of("groups", "src1")),
                                KEY),
                "opaque token", service.client().as("ya29.opaque"));

        causes.forEach(
                (cause, client) -> assertThat(client.get("/me").at("detail")).contains(cause));
    }

    @Test
    void aTokenSignedWithThePublicKeyAsASharedSecretGetsNothing() throws JOSEException {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256).keyID("first").build(),
                claims("shop-subject").build());
        token.sign(new MACSigner(KEY.toPublicKey().getEncoded()));

        assertThat(service.client().as(token.serialize()).get("/me").status()).isEqualTo(401);
    }

    @Test
    void anEntraPersonIsKnownByTheObjectIdAndCannotApproveTheirOwnPayment() {
        admin.put("/callers/analyst", "{\"subjects\": [\"object-id\"], \"limits\": {\"USD\": {}}}");
        Client withKey =
                service.client().as(admin.post("/callers/analyst/keys", "").at("key"));
        String approval = "/payments/" + withKey.pay("1500").at("id") + "/approve";

        Client person = as(claims("for-one-application", "finance").claim("oid", "object-id"), KEY);

        assertThat(person.post(approval, "{}").at("detail"))
                .isEqualTo("A payment must be approved by a different caller.");
        assertThat(as(claims("shop-subject").claim("oid", "object-id"), KEY)
                        .get("/me")
                        .at("detail"))
                .contains("two callers, analyst and shop");
        assertThat(service.sandbox().status().charges()).isZero();
    }

    @Test
    void onePersonCannotGiveBothApprovalsThroughTwoApplications() {
        String approval =
                "/payments/" + as(claims("shop-subject"), KEY).pay("2600").at("id") + "/approve";

        Response first = as(claims("sub-1", "board").claim("oid", "one"), KEY).post(approval, "{}");
        Response second = as(claims("sub-2", "board").claim("oid", "one"), KEY).post(approval, "{}");

        assertThat(first.at("hold/first_approval/by")).isEqualTo("sso:one");
        assertThat(second.at("detail")).startsWith("You have already approved it.");
        assertThat(service.sandbox().status().charges()).isZero();
    }

    @Test
    void aCallerThatIsListedByOneApplicationsSubjectIsKnownInTheOthersToo() {
        admin.put("/callers/buyer", "{\"subjects\": [\"in-first\"], \"limits\": {\"USD\": {}}}");
        Client first = as(claims("in-first", "finance").claim("oid", "buyer-id"), KEY);
        Client second = as(claims("in-second", "finance").claim("oid", "buyer-id"), KEY);

        String approval = "/payments/" + first.pay("1500").at("id") + "/approve";

        assertThat(second.post(approval, "{}").at("detail"))
                .isEqualTo("A payment must be approved by a different caller.");
        assertThat(service.sandbox().status().charges()).isZero();
        admin.put("/callers/buyer", "{\"subjects\": []}");
        assertThat(second.get("/me").at("name")).isEqualTo("sso:buyer-id");
    }

    @Test
    void anObjectIdMatchesInEitherCaseAndAnyOtherSubjectExactly() {
        String id = "6f1c0a52-3f0b-4d53-9d0e-0b8f6f3c2a11";
        admin.put("/callers/buyer", "{\"subjects\": [\"%s\", \"Ab\"]}".formatted(id.toUpperCase(Locale.ROOT)));

        assertThat(as(claims("any", "finance").claim("oid", id), KEY).get("/me").at("name"))
                .isEqualTo("buyer");
        assertThat(as(claims("ab", "finance"), KEY).get("/me").at("name")).isEqualTo("sso:ab");
    }

    @Test
    void entrasIdTokenNeedsAnObjectId() {
        JWTClaimsSet.Builder idToken =
                claims("only-in-the-console", "finance").audience("console").claim("tid", "tenant");

        assertThat(as(idToken, KEY).get("/me").at("detail")).contains("no oid", "profile");
        assertThat(as(idToken.claim("oid", "someone"), KEY).get("/me").at("name"))
                .isEqualTo("sso:someone");
    }

    @Test
    void groupsCountInEachUsualShape() {
        List<String> many = new ArrayList<>(List.of("finance"));
        IntStream.range(1, 200).forEach(n -> many.add("/departments/" + "long-name-".repeat(8) + n));

        assertThat(Stream.of(many, "finance", List.of("/finance"), Map.of("finance", Map.of("1", "example.com")))
                        .map(this::statusWithGroups))
                .containsOnly(200);
        assertThat(Stream.of(List.of("/interns/finance"), List.of("//finance"), Map.of("finance", false))
                        .map(this::statusWithGroups))
                .containsOnly(401);
    }

    @Test
    void aClientIdStandsInOnlyForAMissingAudience() {
        assertThat(statusOf(claims("shop-subject").audience((String) null).claim("client_id", AUDIENCE)))
                .isEqualTo(200);
        assertThat(statusOf(claims("shop-subject").audience((String) null).claim("client_id", "other")))
                .isEqualTo(401);
        assertThat(statusOf(claims("shop-subject").audience("other").claim("client_id", AUDIENCE)))
                .isEqualTo(401);
    }

    @Test
    void anIdTokenCountsOnlyIfItWasIssuedToTheConsole() {
        assertThat(statusOf(claims("shop-subject").audience("console"))).isEqualTo(200);
        assertThat(statusOf(claims("shop-subject").audience("console").claim("azp", "other")))
                .isEqualTo(401);
        assertThat(statusOf(claims("shop-subject").audience(List.of("other", "console"))))
                .isEqualTo(401);
    }

    @Test
    void aNewSigningKeyIsFetchedButUnknownKeysCannotFloodTheIssuer() {
        as(claims("shop-subject"), KEY).get("/me");
        RSAKey next = newKey("second");
        Client early = as(claims("shop-subject"), next);
        int before = KEY_REQUESTS.get();

        IntStream.range(0, 30)
                .forEach(attempt ->
                        assertThat(early.get("/me").at("code")).isIn("unauthenticated", "issuer_unavailable"));

        assertThat(KEY_REQUESTS.get() - before).isBetween(1, 6);
        assertThat(as(claims("shop-subject"), KEY).get("/me").status()).isEqualTo(200);
        published = List.of(KEY, next);
        service.clock.advance(Duration.ofSeconds(10));
        assertThat(early.get("/me").status()).isEqualTo(200);
    }

    @Test
    void whileTheIssuerIsDownKeysStillWorkAndAnUncheckedTokenIsToldToRetry() {
        as(claims("shop-subject"), KEY).get("/me");
        published = null;

        Response unchecked =
                as(claims("shop-subject"), newKey("third")).key("k").pay("5");

        assertThat(unchecked.summary()).isEqualTo("503 issuer_unavailable unknown");
        assertThat(admin.get("/me").status()).isEqualTo(200);
        assertThat(as(claims("shop-subject"), KEY).get("/me").status()).isEqualTo(200);
    }

    @Test
    void aRefusalPointsToMetadataThatNamesTheIssuer() {
        String path = "/.well-known/oauth-protected-resource/mcp";

        Response metadata = service.client().get(path);

        assertThat(service.client().post("/mcp", "{}").header("WWW-Authenticate"))
                .isEqualTo("Bearer resource_metadata=\"https://pay.example.com" + path
                        + "\", scope=\"api://pay/use offline_access\"");
        assertThat(metadata.at("scopes_supported/0") + " " + metadata.at("scopes_supported/1"))
                .isEqualTo("api://pay/use offline_access");
        assertThat(metadata.at("resource")).isEqualTo(AUDIENCE);
        assertThat(metadata.at("authorization_servers/0")).isEqualTo(ISSUER.origin());
    }

    private int statusWithGroups(Object groups) {
        return statusOf(claims("member").claim("realm_access", Map.of("roles", groups)));
    }

    private int statusOf(JWTClaimsSet.Builder claims) {
        return as(claims, KEY).get("/me").status();
    }

    private static LoopbackServer.Response issue(LoopbackServer.Request request) {
        if (published == null) {
            return LoopbackServer.Response.of(200, "").by(LoopbackServer.Delivery.DROP);
        }
        if (request.path().equals("/keys")) {
            KEY_REQUESTS.incrementAndGet();
            return LoopbackServer.Response.of(200, new JWKSet(published).toString());
        }
        return LoopbackServer.Response.of(
                200, Json.write(Map.of("issuer", ISSUER.origin(), "jwks_uri", ISSUER.origin() + "/keys")));
    }

    private static JWTClaimsSet.Builder claims(String subject, String... groups) {
        return new JWTClaimsSet.Builder()
                .issuer(ISSUER.origin())
                .audience(AUDIENCE)
                .subject(subject)
                .expirationTime(Date.from(Instant.now().plusSeconds(600)))
                .claim("realm_access", Map.of("roles", List.of(groups)));
    }

    private Client as(JWTClaimsSet.Builder claims, RSAKey key) {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(), claims.build());
        assertThatNoException().isThrownBy(() -> token.sign(new RSASSASigner(key)));
        return service.client().as(token.serialize());
    }

    private static RSAKey newKey(String id) {
        try {
            return new RSAKeyGenerator(2048).keyID(id).generate();
        } catch (JOSEException unsupported) {
            throw new IllegalStateException(unsupported);
        }
    }
}
