package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.proc.BadJOSEException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.jwt.SupplierJwtDecoder;
import org.springframework.web.client.RestOperations;

/** Checks a token's signature, issuer, type, audience and times. A refusal names the check that failed, for the client to read. */
final class TokenDecoder implements JwtDecoder {

    private static final OAuth2TokenValidator<Jwt> TIMES = new JwtTimestampValidator();

    private final String issuer;
    private final List<String> audiences;
    private final @Nullable String consoleClientId;
    private final JwtDecoder signatures;

    /** RFC 9068 gives access tokens a type that Spring refuses by default. */
    private final JwtTypeValidator types = new JwtTypeValidator("JWT", "at+jwt", "application/at+jwt");

    @SuppressWarnings("removal")
    TokenDecoder(OAuth2ResourceServerProperties.Jwt settings, @Nullable String consoleClientId, RestOperations client) {
        this.issuer = requireNonNull(settings.getIssuerUri());
        this.audiences = settings.getAudiences();
        this.consoleClientId = consoleClientId;
        types.setAllowEmpty(true);
        this.signatures = new SupplierJwtDecoder(() -> {
            NimbusJwtDecoder decoder = (settings.getJwkSetUri() == null
                            ? NimbusJwtDecoder.withIssuerLocation(issuer)
                            : NimbusJwtDecoder.withJwkSetUri(settings.getJwkSetUri()))
                    .restOperations(client)
                    // With no algorithm named, Spring would look for one among the keys, and it does not know EdDSA.
                    .jwsAlgorithm(SignatureAlgorithm.RS256)
                    .jwtProcessorCustomizer(SignatureAlgorithms::acceptPublicKeyAlgorithms)
                    .build();
            decoder.setJwtValidator(checkedBelow -> OAuth2TokenValidatorResult.success());
            return decoder;
        });
    }

    @Override
    public Jwt decode(String token) {
        Jwt jwt = signed(token);
        if (!issuer.equals(jwt.getClaimAsString("iss"))) {
            throw new BadJwtException("The token's issuer is %s, and this service trusts only %s."
                    .formatted(shown(jwt.getClaimAsString("iss")), issuer));
        }
        if (types.validate(jwt).hasErrors()) {
            throw new BadJwtException("The token's type is %s, and must be JWT or at+jwt."
                    .formatted(shown(jwt.getHeaders().get("typ"))));
        }
        if (!hasOurAudience(jwt) && !isConsoleIdToken(jwt)) {
            throw new BadJwtException("The token's audience is %s, and this service takes %s."
                    .formatted(shown(audiencesOf(jwt)), audiences));
        }
        // Entra's ID token has an oid only under the scope profile, and a sub of its own.
        if (!hasOurAudience(jwt) && isFromEntra(jwt) && !jwt.hasClaim("oid")) {
            throw new BadJwtException(
                    "The ID token has no oid, so it does not say which person this is. Add profile to payments.sso.console.scopes.");
        }
        Instant expiry = jwt.getExpiresAt();
        if (expiry == null) {
            throw new BadJwtException("The token has no expiry.");
        }
        if (TIMES.validate(jwt).hasErrors()) {
            throw new BadJwtException(
                    expiry.isBefore(Instant.now())
                            ? "The token expired at " + expiry + "."
                            : "The token is not valid before " + jwt.getNotBefore() + ". Check the clocks.");
        }
        return jwt;
    }

    private Jwt signed(String token) {
        try {
            return signatures.decode(token);
        } catch (BadJwtException refused) {
            throw new BadJwtException(
                    refused.getCause() instanceof BadJOSEException
                            ? "The token's signature matches no public key of " + issuer
                                    + ". It may be from another issuer, for another service, or signed with a shared secret."
                            : "The token is not a well-formed, signed JWT.",
                    refused);
        }
    }

    private boolean isFromEntra(Jwt jwt) {
        return jwt.hasClaim("tid") || issuer.endsWith("/v2.0");
    }

    private boolean hasOurAudience(Jwt jwt) {
        return audiencesOf(jwt).stream().anyMatch(audiences::contains);
    }

    /** An ID token is for the console's client. It counts only if it was also issued to that client. */
    private boolean isConsoleIdToken(Jwt jwt) {
        List<String> named = audiencesOf(jwt);
        String issuedTo = jwt.getClaimAsString("azp");
        return consoleClientId != null
                && named.contains(consoleClientId)
                && (issuedTo == null ? named.size() == 1 : issuedTo.equals(consoleClientId));
    }

    /** Cognito's access tokens have no audience, and name only their client. */
    private static List<String> audiencesOf(Jwt jwt) {
        List<String> named = jwt.getAudience();
        return named != null && !named.isEmpty()
                ? named
                : Stream.ofNullable(jwt.getClaimAsString("client_id")).toList();
    }

    private static String shown(@Nullable Object claim) {
        return claim == null || List.of().equals(claim) ? "missing" : claim.toString();
    }
}
