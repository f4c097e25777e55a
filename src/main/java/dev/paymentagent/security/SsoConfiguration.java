package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.SsoSettings;
import dev.paymentagent.caller.SubjectLinks;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.web.PublicUrlSettings;
import java.time.Clock;
import java.time.Duration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.web.client.RestTemplate;

/** Accepts tokens once Spring's resource server settings name an issuer. The issuer is first called when a token arrives. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@ConditionalOnProperty(SsoConfiguration.PREFIX + "issuer-uri")
class SsoConfiguration {

    static final String PREFIX = "spring.security.oauth2.resourceserver.jwt.";
    private static final Duration ISSUER_TIMEOUT = Duration.ofSeconds(3);

    /** Spring's decoder takes no other kind of client than a RestTemplate. */
    @Bean
    @SuppressWarnings("removal")
    JwtDecoder tokenDecoder(OAuth2ResourceServerProperties properties, ConsoleSignInSettings console, Clock clock) {
        SettingException.require(
                !properties.getJwt().getAudiences().isEmpty(),
                PREFIX + "audiences must be set. Otherwise a token for any other application would be accepted.");
        RestTemplate client = new RestTemplate(boundedRequests());
        client.getInterceptors().add(new IssuerRequestLimit(clock));
        return new TokenDecoder(properties.getJwt(), console.clientId(), client);
    }

    @Bean
    TokenVerifier tokenVerifier(JwtDecoder decoder, SsoSettings settings, CallerRegistry callers, SubjectLinks links) {
        return new TokenVerifier(decoder, settings, callers, links);
    }

    @Bean
    ResourceMetadata resourceMetadata(
            OAuth2ResourceServerProperties properties, PublicUrlSettings address, SsoSettings sso) {
        return new ResourceMetadata(
                requireNonNull(properties.getJwt().getIssuerUri()), address.publicUrl(), sso.scopes());
    }

    @Bean
    @ConditionalOnProperty("payments.sso.console.client-id")
    ConsoleSignIn consoleSignIn(
            OAuth2ResourceServerProperties properties, ConsoleSignInSettings settings, SsoSettings sso, Clock clock) {
        return new ConsoleSignIn(
                requireNonNull(properties.getJwt().getIssuerUri()),
                settings.orScopes(sso.scopes()),
                boundedRequests(),
                clock);
    }

    private static SimpleClientHttpRequestFactory boundedRequests() {
        SimpleClientHttpRequestFactory requests = new SimpleClientHttpRequestFactory();
        requests.setConnectTimeout(ISSUER_TIMEOUT);
        requests.setReadTimeout(ISSUER_TIMEOUT);
        return requests;
    }
}
