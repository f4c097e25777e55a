package dev.paymentagent.security;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The console's registration at the identity provider.
 *
 * @param clientId null if people sign in to the console only with keys
 * @param clientSecret null for a public client
 * @param parameters added to both requests, for an issuer that wants a {@code resource} or an {@code audience}
 */
@ConfigurationProperties("payments.sso.console")
record ConsoleSignInSettings(
        @Nullable String clientId,
        @Nullable String clientSecret,
        @DefaultValue List<String> scopes,
        @DefaultValue Map<String, String> parameters) {

    /** Unless the console has scopes of its own, it asks for {@code openid} and for those of the service. */
    ConsoleSignInSettings orScopes(List<String> ofService) {
        List<String> usual = Stream.concat(Stream.of("openid"), ofService.stream())
                .distinct()
                .toList();
        return scopes.isEmpty() ? new ConsoleSignInSettings(clientId, clientSecret, usual, parameters) : this;
    }

    @Override
    public String toString() {
        return "ConsoleSignInSettings[clientId=" + clientId + "]";
    }
}
