package dev.paymentagent.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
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
import java.util.Date;
import java.util.List;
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
                .isEqualTo("Bearer resource_metadata=\"https://pay.example.com" + path + "\"");
        assertThat(metadata.at("resource")).isEqualTo(AUDIENCE);
        assertThat(metadata.at("authorization_servers/0")).isEqualTo(ISSUER.origin());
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
