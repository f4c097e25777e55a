package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.ApiKey;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerSnapshot;
import dev.paymentagent.caller.CustomerToken;
import dev.paymentagent.caller.TokenRepository;
import dev.paymentagent.payment.Sha256;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.AccountExpiredException;
import org.springframework.security.authentication.AuthenticationProvider;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.transaction.TransactionException;

/**
 * Finds the caller that an API key or a token names. With no callers configured there is a local user, who needs no key on
 * loopback, and on any other address needs a key that is generated at start-up.
 */
final class ApiKeyAuthenticator implements AuthenticationProvider {

    private static final Logger log = LoggerFactory.getLogger(ApiKeyAuthenticator.class);
    private static final String RESULT = ApiKeyAuthenticator.class.getName();
    private static final String BEARER = "Bearer ";

    private static final String UNKNOWN_KEY = "Send a valid key as Authorization: Bearer <key>.";

    private static final String NEITHER_KEY_NOR_TOKEN =
            "This is neither a known key nor a signed JWT. If the issuer gave an opaque token, ask it for one with this service's audience.";

    /** @param keyHash null for the local user, and for single sign-on */
    record Credential(@Nullable String keyHash, Instant expiresAt) {}

    private final CallerRegistry callers;
    private final @Nullable TokenVerifier tokens;
    private final boolean open;
    private final @Nullable String generatedKeyHash;
    private final Clock clock;
    private final TokenRepository customerTokens;

    private ApiKeyAuthenticator(
            CallerRegistry callers,
            @Nullable TokenVerifier tokens,
            boolean open,
            @Nullable String generatedKeyHash,
            Clock clock,
            TokenRepository customerTokens) {
        this.customerTokens = customerTokens;
        this.callers = callers;
        this.tokens = tokens;
        this.open = open;
        this.generatedKeyHash = generatedKeyHash;
        this.clock = clock;
    }

    /** @param addresses null stands for every address of the machine */
    static ApiKeyAuthenticator listeningOn(
            List<@Nullable InetAddress> addresses,
            CallerRegistry callers,
            @Nullable TokenVerifier tokens,
            Clock clock,
            TokenRepository customerTokens) {
        boolean open = !callers.configured()
                && addresses.stream().allMatch(address -> address != null && address.isLoopbackAddress());
        return new ApiKeyAuthenticator(
                callers,
                tokens,
                open,
                callers.configured() || open ? null : Sha256.of(generateKey()),
                clock,
                customerTokens);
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
        Caller caller = identify((HttpServletRequest) requireNonNull(request.getCredentials()));
        return new PreAuthenticatedAuthenticationToken(
                caller,
                null,
                caller.roles().stream()
                        .map(role -> new SimpleGrantedAuthority("ROLE_" + role))
                        .toList());
    }

    /** For code that runs before Spring Security. */
    Optional<Caller> callerOf(HttpServletRequest request) {
        try {
            return Optional.of(identify(request));
        } catch (AuthenticationException refused) {
            return Optional.empty();
        }
    }

    /** A key is checked once for each request, although both the valve and Spring Security ask. */
    private Caller identify(HttpServletRequest request) {
        Object result = request.getAttribute(RESULT);
        if (result == null) {
            try {
                result = activeCaller(keyOf(request));
            } catch (AuthenticationException refused) {
                result = refused;
            }
            request.setAttribute(RESULT, result);
        }
        if (result instanceof AuthenticationException refused) {
            throw refused;
        }
        return (Caller) result;
    }

    /** The bearer key, or an empty string if there is none. */
    private static String keyOf(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? header.substring(BEARER.length()).strip()
                : "";
    }

    /** The exception's message is shown to the client. */
    private Caller activeCaller(String key) {
        Caller caller = callerWith(key)
                .orElseThrow(() -> new BadCredentialsException(
                        tokens == null || key.isEmpty() || key.startsWith(ApiKey.PREFIX)
                                ? UNKNOWN_KEY
                                : NEITHER_KEY_NOR_TOKEN));
        return switch (caller.statusAt(clock.instant())) {
            case ACTIVE -> caller;
            case SUSPENDED ->
                throw new LockedException("This caller is suspended. An operator or an admin can reinstate it.");
            case EXPIRED -> throw new AccountExpiredException("This caller expired at " + caller.expiresAt() + ".");
        };
    }

    /** What a token that this request makes must end with. */
    Credential credentialOf(HttpServletRequest request) {
        String key = keyOf(request);
        if (tokens != null
                && TokenVerifier.isToken(key)
                && callers.recent().withKey(key).isEmpty()) {
            return new Credential(null, tokens.expiryOf(key));
        }
        return new Credential(identify(request).isLocal() ? null : Sha256.of(key), Instant.MAX);
    }

    /** A token is read from the database for each request, so every replica knows of it at once. */
    private Caller callerOfToken(String key) {
        try {
            CallerSnapshot known = callers.current();
            return customerTokens
                    .withKey(key)
                    .filter(token -> token.isLive(known, clock.instant()))
                    .flatMap(token -> known.named(token.caller()).map(caller -> caller.through(token)))
                    .orElseThrow(() ->
                            new BadCredentialsException("This token is unknown, has expired or has been revoked."));
        } catch (DataAccessException | TransactionException down) {
            throw new AuthenticationServiceException("The database is unavailable. Please try again.", down);
        }
    }

    private Optional<Caller> callerWith(String key) {
        if (key.startsWith(CustomerToken.KEY_PREFIX)) {
            return Optional.of(callerOfToken(key));
        }
        if (key.isEmpty()) {
            return open ? callers.named(Caller.LOCAL.name()) : Optional.empty();
        }
        Optional<Caller> known = callers.recent().withKey(key);
        if (known.isPresent()) {
            return known;
        }
        if (tokens != null && TokenVerifier.isToken(key)) {
            return Optional.of(tokens.callerOf(key));
        }
        // The open sandbox ignores a placeholder key, but a revoked key must not become the local user.
        boolean local = open ? !key.startsWith(ApiKey.PREFIX) : Sha256.of(key).equals(generatedKeyHash);
        return local ? callers.named(Caller.LOCAL.name()) : Optional.empty();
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
