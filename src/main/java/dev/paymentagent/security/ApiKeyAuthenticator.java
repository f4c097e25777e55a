package dev.paymentagent.security;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.support.Sha256;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.AuthenticationProvider;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/**
 * Finds the caller that an API key belongs to. With no callers configured there is one local user, who needs no key on
 * loopback, and on any other address needs a key that is generated at start-up.
 */
final class ApiKeyAuthenticator implements AuthenticationProvider {

    private static final Logger log = LoggerFactory.getLogger(ApiKeyAuthenticator.class);
    private static final String BEARER = "Bearer ";

    private final CallerRegistry callers;
    private final boolean open;
    private final @Nullable String generatedKeyHash;

    private ApiKeyAuthenticator(CallerRegistry callers, boolean open, @Nullable String generatedKeyHash) {
        this.callers = callers;
        this.open = open;
        this.generatedKeyHash = generatedKeyHash;
    }

    /** @param addresses null stands for every address of the machine */
    static ApiKeyAuthenticator listeningOn(List<@Nullable InetAddress> addresses, CallerRegistry callers) {
        boolean open = !callers.configured()
                && addresses.stream().allMatch(address -> address != null && address.isLoopbackAddress());
        return new ApiKeyAuthenticator(callers, open, callers.configured() || open ? null : Sha256.of(generateKey()));
    }

    /** Whether requests need no key. */
    boolean open() {
        return open;
    }

    @Override
    public boolean supports(Class<?> type) {
        return type == PreAuthenticatedAuthenticationToken.class;
    }

    @Override
    public Authentication authenticate(Authentication request) {
        Caller caller = callerWith(String.valueOf(request.getCredentials()))
                .orElseThrow(() -> new BadCredentialsException("No caller has this key"));
        return new PreAuthenticatedAuthenticationToken(
                caller,
                null,
                caller.roles().stream()
                        .map(role -> new SimpleGrantedAuthority("ROLE_" + role))
                        .toList());
    }

    /** For code that runs before Spring Security. */
    Optional<Caller> callerOf(HttpServletRequest request) {
        return callerWith(keyOf(request));
    }

    /** The bearer key, or an empty string if there is none. */
    static String keyOf(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? header.substring(BEARER.length()).strip()
                : "";
    }

    private Optional<Caller> callerWith(String key) {
        if (open) {
            return Optional.of(Caller.LOCAL);
        }
        if (key.isEmpty()) {
            return Optional.empty();
        }

        return generatedKeyHash == null
                ? callers.withKey(key)
                : Optional.of(Caller.LOCAL).filter(local -> Sha256.of(key).equals(generatedKeyHash));
    }

    private static String generateKey() {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        String key = HexFormat.of().formatHex(random);
        log.warn(
                "No callers are configured, so the sandbox takes this key until it stops: Authorization: Bearer {}",
                key);
        return key;
    }
}
