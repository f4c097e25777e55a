package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerSnapshot;
import dev.paymentagent.caller.Role;
import dev.paymentagent.caller.SsoSettings;
import dev.paymentagent.caller.SubjectLinks;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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

/** Finds the caller that a single sign-on token names. */
final class TokenVerifier {

    private static final Logger log = LoggerFactory.getLogger(TokenVerifier.class);
    private static final Pattern JWT = Pattern.compile("eyJ[\\w-]*+\\.[\\w-]*+\\.[\\w-]*+");

    private final JwtDecoder decoder;
    private final SsoSettings settings;
    private final CallerRegistry callers;
    private final SubjectLinks links;

    TokenVerifier(JwtDecoder decoder, SsoSettings settings, CallerRegistry callers, SubjectLinks links) {
        this.links = links;
        this.decoder = decoder;
        this.settings = settings;
        this.callers = callers;
    }

    static boolean isToken(String bearer) {
        return JWT.matcher(bearer).matches();
    }

    Caller callerOf(String token) {
        Jwt jwt = decode(token);
        List<String> subjects = subjectsOf(jwt);
        Set<Role> roles = settings.rolesOf(groupsIn(jwt));
        CallerSnapshot known = callers.recent();
        List<Caller> named = subjects.stream()
                .flatMap(subject -> known.withSubject(subject).stream())
                .distinct()
                .toList();
        if (named.size() > 1) {
            throw new BadCredentialsException(
                    "The token's oid and sub belong to two callers, %s and %s. One person must be one caller."
                            .formatted(named.get(0).name(), named.get(1).name()));
        }
        if (named.isEmpty() && roles.isEmpty()) {
            throw new BadCredentialsException(
                    "No caller has the subject " + subjects.get(0) + ", and " + whyNoRole(jwt));
        }
        if (named.isEmpty()) {
            return Caller.person(subjects, roles);
        }
        if (known.withSubject(subjects.get(0)).isEmpty()) {
            links.remember(requireNonNull(jwt.getSubject()), subjects.get(0));
        }
        return named.get(0).signedIn(subjects, roles);
    }

    /** Entra's {@code sub} differs for each application, so its {@code oid} comes first. */
    private static List<String> subjectsOf(Jwt jwt) {
        List<String> subjects = Stream.of("oid", "sub")
                .flatMap(claim -> Stream.ofNullable(jwt.getClaimAsString(claim)))
                .distinct()
                .toList();
        if (jwt.getSubject() == null || !subjects.stream().allMatch(subject -> subject.matches("\\P{C}{1,255}"))) {
            throw new BadCredentialsException("The token must have a subject of 1 to 255 printable characters.");
        }
        return subjects;
    }

    private String whyNoRole(Jwt jwt) {
        if (!groupsClaimOf(jwt).isMissingNode()) {
            return "none of the token's groups has a role in payments.sso.groups.";
        }
        return jwt.hasClaim("_claim_names") || jwt.hasClaim("hasgroups")
                ? "the issuer left the groups out because there are too many. Have it send only those of this application."
                : "the token has no claim named " + settings.groupsClaim() + ". See payments.sso.groups-claim.";
    }

    Instant expiryOf(String token) {
        return requireNonNull(decode(token).getExpiresAt());
    }

    private Jwt decode(String token) {
        try {
            return decoder.decode(token);
        } catch (BadJwtException invalid) {
            throw new BadCredentialsException(invalid.getMessage(), invalid);
        } catch (JwtException | JwtDecoderInitializationException unavailable) {
            log.warn(
                    "The token issuer's keys could not be read: {}",
                    NestedExceptionUtils.getMostSpecificCause(unavailable).toString());
            throw new AuthenticationServiceException(
                    "The token could not be checked, because its issuer's keys could not be read.", unavailable);
        }
    }

    /** Groups come as a list, as one name, or as Zitadel's object. Keycloak's {@code /finance} also counts as {@code finance}. */
    private List<String> groupsIn(Jwt jwt) {
        JsonNode claim = groupsClaimOf(jwt);
        Stream<String> groups = claim.isObject()
                ? claim.propertyStream()
                        .filter(group -> group.getValue().isObject())
                        .map(Map.Entry::getKey)
                : (claim.isArray() ? claim.valueStream() : Stream.of(claim))
                        .filter(JsonNode::isString)
                        .map(JsonNode::asString);
        return groups.flatMap(group -> Stream.of(group, group.replaceFirst("^/", "")))
                .toList();
    }

    /** The claim's name is tried as it is, since some issuers use a URL, and then as a path such as realm_access.roles. */
    private JsonNode groupsClaimOf(Jwt jwt) {
        JsonNode claims = JsonMapper.shared().valueToTree(jwt.getClaims());
        String name = settings.groupsClaim();
        return claims.has(name) ? claims.path(name) : claims.at("/" + name.replace('.', '/'));
    }
}
