package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.crypto.keygen.Base64StringKeyGenerator;
import org.springframework.security.crypto.keygen.StringKeyGenerator;
import org.springframework.security.oauth2.client.endpoint.OAuth2AuthorizationCodeGrantRequest;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.http.OAuth2ErrorResponseErrorHandler;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizationRequestCustomizers;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationExchange;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationResponse;
import org.springframework.security.oauth2.core.endpoint.PkceParameterNames;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.util.Assert;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/**
 * Signs a person in by authorization code with PKCE, through Spring Security's OAuth client. The browser's tab keeps the
 * state and the verifier, so the service needs no session, and any replica can finish what another began.
 */
final class ConsoleSignIn {

    private static final Logger log = LoggerFactory.getLogger(ConsoleSignIn.class);

    private static final StringKeyGenerator STATES =
            new Base64StringKeyGenerator(Base64.getUrlEncoder().withoutPadding());

    record Start(String url, String state, String verifier) {
        @Override
        public String toString() {
            return "Start";
        }
    }

    private final String issuer;
    private final ConsoleSignInSettings settings;
    private final RestClient discovery;
    private final RestClientAuthorizationCodeTokenResponseClient tokens =
            new RestClientAuthorizationCodeTokenResponseClient();
    private volatile @Nullable ClientRegistration discovered;

    ConsoleSignIn(String issuer, ConsoleSignInSettings settings, ClientHttpRequestFactory requests, Clock clock) {
        this.issuer = issuer;
        this.settings = settings;
        this.discovery = RestClient.builder()
                .requestFactory(requests)
                .requestInterceptor(new IssuerRequestLimit(clock))
                .build();
        tokens.setParametersCustomizer(form -> form.setAll(settings.parameters()));
        tokens.setRestClient(RestClient.builder()
                .requestFactory(requests)
                .configureMessageConverters(converters -> converters
                        .disableDefaults()
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(new OAuth2AccessTokenResponseHttpMessageConverter()))
                .defaultStatusHandler(
                        HttpStatusCode::isError,
                        (request, response) -> new OAuth2ErrorResponseErrorHandler()
                                .handleError(request.getURI(), request.getMethod(), response))
                .build());
    }

    Start start(String redirectUri) {
        OAuth2AuthorizationRequest.Builder builder = request(redirectUri)
                .state(STATES.generateKey())
                .additionalParameters(parameters -> parameters.putAll(settings.parameters()));
        OAuth2AuthorizationRequestCustomizers.withPkce().accept(builder);
        OAuth2AuthorizationRequest request = builder.build();
        return new Start(
                request.getAuthorizationRequestUri(),
                requireNonNull(request.getState()),
                requireNonNull(request.getAttribute(PkceParameterNames.CODE_VERIFIER)));
    }

    /** @param idToken null unless the scope {@code openid} was asked for */
    record Tokens(String accessToken, @Nullable String idToken) {

        List<String> inOrderOfUse() {
            return idToken == null ? List.of(accessToken) : List.of(accessToken, idToken);
        }

        @Override
        public String toString() {
            return "Tokens";
        }
    }

    Tokens finish(String redirectUri, String code, String verifier) {
        OAuth2AuthorizationExchange exchange = new OAuth2AuthorizationExchange(
                request(redirectUri)
                        .attributes(Map.of(PkceParameterNames.CODE_VERIFIER, verifier))
                        .build(),
                OAuth2AuthorizationResponse.success(code)
                        .redirectUri(redirectUri)
                        .build());
        try {
            var response = tokens.getTokenResponse(new OAuth2AuthorizationCodeGrantRequest(registration(), exchange));
            return new Tokens(
                    response.getAccessToken().getTokenValue(),
                    response.getAdditionalParameters().get("id_token") instanceof String idToken ? idToken : null);
        } catch (OAuth2AuthorizationException refused) {
            if (refused.getCause() instanceof RestClientException unreachable) {
                throw unavailable(unreachable);
            }
            log.warn(
                    "The identity provider refused a sign-in: {}",
                    StrictJson.printable(refused.getError().getErrorCode()));
            throw new RefusedException(
                    ErrorCode.FORBIDDEN, "The identity provider refused this sign-in. Please sign in again.");
        }
    }

    private OAuth2AuthorizationRequest.Builder request(String redirectUri) {
        ClientRegistration client = registration();
        return OAuth2AuthorizationRequest.authorizationCode()
                .authorizationUri(requireNonNull(client.getProviderDetails().getAuthorizationUri()))
                .clientId(client.getClientId())
                .scopes(client.getScopes())
                .redirectUri(redirectUri);
    }

    private ClientRegistration registration() {
        ClientRegistration known = discovered;
        if (known == null) {
            known = discover();
            discovered = known;
        }
        return known;
    }

    private ClientRegistration discover() {
        try {
            Map<String, Object> metadata = requireNonNull(discovery
                    .get()
                    .uri(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration")
                    .retrieve()
                    .body(new ParameterizedTypeReference<Map<String, Object>>() {}));
            Assert.isTrue(issuer.equals(metadata.get("issuer")), "The discovery document names another issuer");
            ClientRegistration.Builder client = ClientRegistrations.fromOidcConfiguration(metadata)
                    .clientId(requireNonNull(settings.clientId()))
                    .scope(settings.scopes());
            return (settings.clientSecret() == null
                            ? client.clientAuthenticationMethod(ClientAuthenticationMethod.NONE)
                            : client.clientSecret(settings.clientSecret()))
                    .build();
        } catch (RuntimeException unreadable) {
            throw unavailable(unreadable);
        }
    }

    private static RefusedException unavailable(RuntimeException cause) {
        log.warn(
                "The identity provider could not be asked: {}",
                NestedExceptionUtils.getMostSpecificCause(cause).toString());
        return new RefusedException(
                ErrorCode.ISSUER_UNAVAILABLE, "The identity provider did not answer. Try again, or use an API key.");
    }
}
