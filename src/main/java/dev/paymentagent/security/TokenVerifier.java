package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Role;
import dev.paymentagent.caller.SsoSettings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finds the caller that a single sign-on token names. Spring Security checks its signature, issuer, audience and times. */
final class TokenVerifier {

    private static final Logger log = LoggerFactory.getLogger(TokenVerifier.class);
    private static final Pattern JWT = Pattern.compile("eyJ[\\w-]*+\\.[\\w-]*+\\.[\\w-]*+");

    private final JwtDecoder decoder;
    private final SsoSettings settings;
    private final CallerRegistry callers;

    TokenVerifier(JwtDecoder decoder, SsoSettings settings, CallerRegistry callers) {
        this.decoder = decoder;
        this.settings = settings;
        this.callers = callers;
    }

    static boolean isToken(String bearer) {
        return JWT.matcher(bearer).matches();
    }

    Caller callerOf(String token) {
        Jwt jwt = decode(token);
        String subject = jwt.getSubject();
        if (subject == null || !subject.matches("\\P{C}{1,255}") || jwt.getExpiresAt() == null) {
            throw new BadCredentialsException("The token must have a subject and an expiry.");
        }
        Set<Role> roles = settings.rolesOf(groupsIn(jwt));
        return callers.recent()
                .withSubject(subject)
                .map(caller -> caller.withMoreRoles(roles))
                .or(() -> Optional.of(Caller.person(subject, roles)).filter(person -> !roles.isEmpty()))
                .orElseThrow(() -> new BadCredentialsException(
                        "No caller has this token's subject, and none of its groups has a role."));
    }

    Instant expiryOf(String token) {
        return requireNonNull(decode(token).getExpiresAt());
    }

    private Jwt decode(String token) {
        try {
            return decoder.decode(token);
        } catch (BadJwtException invalid) {
            throw new BadCredentialsException(
                    "The token has expired, or its signature, issuer or audience is wrong.", invalid);
        } catch (JwtException | JwtDecoderInitializationException unavailable) {
            log.warn(
                    "The token issuer's keys could not be read: {}",
                    NestedExceptionUtils.getMostSpecificCause(unavailable).toString());
            throw new AuthenticationServiceException(
                    "The token could not be checked, because its issuer's keys could not be read.", unavailable);
        }
    }

    /** The claim's name is tried as it is, since some issuers use a URL, and then as a path such as realm_access.roles. */
    private List<String> groupsIn(Jwt jwt) {
        JsonNode claims = JsonMapper.shared().valueToTree(jwt.getClaims());
        String name = settings.groupsClaim();
        JsonNode groups = claims.has(name) ? claims.path(name) : claims.at("/" + name.replace('.', '/'));
        return (groups.isArray() ? groups.valueStream() : Stream.of(groups))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .toList();
    }
}
