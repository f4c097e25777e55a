package dev.paymentagent.security;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.SsoSettings;
import dev.paymentagent.caller.TokenRepository;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.web.ApiProblem;
import java.net.InetAddress;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementServerProperties;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.preauth.AbstractPreAuthenticatedProcessingFilter;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** Sets up authentication, and puts it in front of every route. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
@EnableConfigurationProperties({ServerProperties.class, ManagementServerProperties.class})
public class SecurityConfiguration {

    static final String STRIPE_WEBHOOK = "/webhooks/stripe";

    /** The files of the console and of the API's description, which are the same for everyone. */
    static final RequestMatcher PAGES = new OrRequestMatcher(Stream.of(
                    "/",
                    "/index.html",
                    "/console/**",
                    "/favicon.ico",
                    "/v3/api-docs*",
                    "/swagger-ui.html",
                    "/webjars/**")
            .<RequestMatcher>map(PathPatternRequestMatcher::pathPattern)
            .toList());

    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    @Bean
    ApiKeyAuthenticator apiKeyAuthenticator(
            CallerRegistry callers,
            Optional<TokenVerifier> tokens,
            SsoSettings sso,
            ServerProperties server,
            ManagementServerProperties management,
            Clock clock,
            TokenRepository customerTokens) {
        SettingException.require(
                tokens.isPresent() || sso.groups().isEmpty(),
                "payments.sso.groups needs " + SsoConfiguration.PREFIX + "issuer-uri");
        List<@Nullable InetAddress> addresses = new ArrayList<>();
        addresses.add(server.getAddress());
        if (management.getPort() != null) {
            addresses.add(management.getAddress());
        }
        return ApiKeyAuthenticator.listeningOn(addresses, callers, tokens.orElse(null), clock, customerTokens);
    }

    /** Spring Security's observations would add several timers and spans to every request. */
    @Bean
    SecurityObservationSettings securityObservations() {
        return SecurityObservationSettings.noObservations();
    }

    /** An unknown method is a 405, not a malformed request. It needs an operator, like any route that is not listed. */
    @Bean
    HttpFirewall firewall() {
        StrictHttpFirewall firewall = new StrictHttpFirewall();
        firewall.setUnsafeAllowAnyHttpMethod(true);
        return firewall;
    }

    @Bean
    SecurityFilterChain routes(
            HttpSecurity http, ApiKeyAuthenticator authenticator, Optional<ResourceMetadata> metadata) {
        metadata.ifPresent(
                published -> http.addFilterBefore(published.filter(), AbstractPreAuthenticatedProcessingFilter.class));
        return http.authorizeHttpRequests(routes -> RouteRoles.declare(routes, authenticator))
                .addFilterAt(new CrossSiteFilter(authenticator), CsrfFilter.class)
                .addFilter(new ApiKeyFilter(authenticator))
                .exceptionHandling(errors -> errors.authenticationEntryPoint(
                                new AuthenticationRefusal(metadata.orElse(null)))
                        .accessDeniedHandler((request, response, cause) -> ApiProblem.refusing(
                                        request,
                                        ErrorCode.FORBIDDEN,
                                        RouteRoles.isClosedToItsToken(request, authenticator)
                                                ? "A token for one customer cannot use this route."
                                                : "This key lacks the role for this route.")
                                .writeTo(response)))
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY)))
                // The service sets no cookies, and CrossSiteFilter refuses other sites.
                .csrf(AbstractHttpConfigurer::disable)
                .sessionManagement(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .build();
    }
}
