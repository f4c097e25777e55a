package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.SsoSettings;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.web.PublicUrlSettings;
import java.time.Clock;
import java.time.Duration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.JwkSetUriJwtDecoderBuilderCustomizer;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;
import org.springframework.web.client.RestTemplate;

/** Accepts tokens once Spring's resource server settings name an issuer. The issuer is first called when a token arrives. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnProperty(SsoConfiguration.PREFIX + "issuer-uri")
class SsoConfiguration {

    static final String PREFIX = "spring.security.oauth2.resourceserver.jwt.";
    private static final Duration ISSUER_TIMEOUT = Duration.ofSeconds(3);

    @Bean
    TokenVerifier tokenVerifier(
            JwtDecoder decoder,
            OAuth2ResourceServerProperties properties,
            SsoSettings settings,
            CallerRegistry callers) {
        SettingException.require(
                !properties.getJwt().getAudiences().isEmpty(),
                PREFIX + "audiences must be set. Otherwise a token for any other application would be accepted.");
        return new TokenVerifier(decoder, settings, callers);
    }

    @Bean
    ResourceMetadata resourceMetadata(OAuth2ResourceServerProperties properties, PublicUrlSettings address) {
        return new ResourceMetadata(requireNonNull(properties.getJwt().getIssuerUri()), address.publicUrl());
    }

    /** By default Spring refuses the type that RFC 9068 gives access tokens. */
    @Bean
    JwtTypeValidator tokenTypes() {
        JwtTypeValidator types = new JwtTypeValidator("JWT", "at+jwt", "application/at+jwt");
        types.setAllowEmpty(true);
        return types;
    }

    /** The decoder takes no other kind of client than a RestTemplate. */
    @Bean
    @SuppressWarnings("removal")
    JwkSetUriJwtDecoderBuilderCustomizer boundedIssuerRequests(Clock clock) {
        RestTemplate client = new RestTemplate(boundedRequests());
        client.getInterceptors().add(new IssuerRequestLimit(clock));
        return decoder -> decoder.restOperations(client);
    }

    @Bean
    @ConditionalOnProperty("payments.sso.console.client-id")
    ConsoleSignIn consoleSignIn(
            OAuth2ResourceServerProperties properties, ConsoleSignInSettings settings, Clock clock) {
        return new ConsoleSignIn(
                requireNonNull(properties.getJwt().getIssuerUri()), settings, boundedRequests(), clock);
    }

    private static SimpleClientHttpRequestFactory boundedRequests() {
        SimpleClientHttpRequestFactory requests = new SimpleClientHttpRequestFactory();
        requests.setConnectTimeout(ISSUER_TIMEOUT);
        requests.setReadTimeout(ISSUER_TIMEOUT);
        return requests;
    }
}
