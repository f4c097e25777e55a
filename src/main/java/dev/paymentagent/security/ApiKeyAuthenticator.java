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

/**
 * Says who a request is from. With no callers configured there is one local user: let in freely on loopback, and
 * anywhere else only with a key made at start-up.
 */
final class ApiKeyAuthenticator {

    private static final Logger log = LoggerFactory.getLogger(ApiKeyAuthenticator.class);
    private static final String BEARER = "Bearer ";

    private final CallerRegistry callers;
    private final boolean open;
    private final @Nullable String generatedKeyHash;

    ApiKeyAuthenticator(CallerRegistry callers, List<@Nullable InetAddress> listeningOn) {
        this.callers = callers;
        open = !callers.configured()
                && listeningOn.stream().allMatch(address -> address != null && address.isLoopbackAddress());
        generatedKeyHash = callers.configured() || open ? null : Sha256.of(generateKey());
    }

    boolean open() {
        return open;
    }

    Optional<Caller> callerOf(HttpServletRequest request) {
        if (open) {
            return Optional.of(Caller.LOCAL);
        }
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return Optional.empty();
        }
        String key = header.substring(BEARER.length()).strip();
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
