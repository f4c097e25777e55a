package dev.paymentagent.security;

import static dev.paymentagent.security.SecurityConfiguration.PAGES;
import static dev.paymentagent.security.SecurityConfiguration.STRIPE_WEBHOOK;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;

import dev.paymentagent.caller.Caller;
import jakarta.servlet.http.HttpServletRequest;
import java.util.stream.Stream;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AuthorizeHttpRequestsConfigurer;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** Says which role each route needs. A route that is not listed needs an operator. */
final class RouteRoles {
    /** The routes that confine themselves to a token's customer. A token can reach no other, so a new route starts closed to it. */
    private static final RequestMatcher OPEN_TO_TOKENS = new OrRequestMatcher(Stream.of(
                    "/me",
                    "/mcp",
                    "/charges",
                    "/refunds/**",
                    "/payments",
                    "/payments/*",
                    "/payments/*/refunds/**",
                    "/runs/{id:run_.*}",
                    "/runs/*/answer/**",
                    "/runs/*/cancel",
                    "/runs/*/payment",
                    "/budgets",
                    "/budgets/*",
                    "/circuits",
                    "/actuator/health/**",
                    "/error")
            .<RequestMatcher>map(PathPatternRequestMatcher::pathPattern)
            .toList());

    private RouteRoles() {}

    static void declare(
            AuthorizeHttpRequestsConfigurer<HttpSecurity>.AuthorizationManagerRequestMatcherRegistry routes,
            ApiKeyAuthenticator authenticator) {
        routes.requestMatchers(request -> isClosedToItsToken(request, authenticator))
                .denyAll()
                .requestMatchers(
                        POST, "/payments", "/payments/preview", "/payments/*/refunds", "/refunds", "/refunds/preview")
                .hasRole("CLIENT")
                .requestMatchers("/tokens/**")
                .hasRole("CLIENT")
                .requestMatchers(POST, "/runs/*/cancel", "/workflows/*/cancel")
                .hasAnyRole("CLIENT", "OPERATOR")
                .requestMatchers(POST, "/callers/*/reject")
                .hasRole("OPERATOR")
                .requestMatchers(POST, "/payments/*/refunds/preview", "/runs/*/answer", "/runs/*/answer/preview")
                .hasRole("CLIENT")
                .requestMatchers(POST, "/batches", "/batches/*/submit", "/batches/*/cancel")
                .hasRole("CLIENT")
                .requestMatchers(POST, "/payments/*/approve", "/batches/*/approve", "/runs/*/resume")
                .hasRole("APPROVER")
                .requestMatchers(POST, "/payments/*/reject", "/batches/*/reject")
                .hasAnyRole("APPROVER", "OPERATOR")
                .requestMatchers(POST, "/callers/*/suspend", "/callers/*/reinstate")
                .hasAnyRole("OPERATOR", "ADMIN")
                .requestMatchers(GET, "/callers")
                .hasAnyRole("OPERATOR", "ADMIN")
                .requestMatchers(GET, "/audit", "/audit.csv")
                .hasAnyRole("OPERATOR", "ADMIN", "VIEWER")
                .requestMatchers(GET, "/reconciliation")
                .hasAnyRole("OPERATOR", "VIEWER")
                .requestMatchers(GET, "/payees/*/history")
                .hasAnyRole("APPROVER", "OPERATOR", "ADMIN", "VIEWER")
                .requestMatchers(POST, "/workflows", "/workflows/*/retry", "/workflows/*/rollback")
                .hasRole("CLIENT")
                .requestMatchers("/mcp")
                .hasRole("CLIENT")
                .requestMatchers("/actuator/health/**", STRIPE_WEBHOOK, "/error", "/sign-in/**")
                .permitAll()
                .requestMatchers(PAGES)
                .permitAll()
                .requestMatchers(
                        GET,
                        "/me",
                        "/charges",
                        "/payments",
                        "/payments/*",
                        "/runs",
                        "/runs/*",
                        "/runs/*/payment",
                        "/payees/**")
                .authenticated()
                .requestMatchers(GET, "/workflows/**", "/reports/*", "/circuits", "/restore", "/actuator/**")
                .authenticated()
                .requestMatchers(
                        GET,
                        "/budgets",
                        "/budgets/*",
                        "/batches",
                        "/batches/*",
                        "/payments/*/document/**",
                        "/runs/*/document/text")
                .authenticated()
                .requestMatchers("/budgets/**", "/callers/**", "/erasures")
                .hasRole("ADMIN")
                .requestMatchers(POST, "/circuits/verify")
                .authenticated()
                .anyRequest()
                .hasRole("OPERATOR");
    }

    static boolean isClosedToItsToken(HttpServletRequest request, ApiKeyAuthenticator authenticator) {
        return authenticator.callerOf(request).map(Caller::token).isPresent()
                && !OPEN_TO_TOKENS.matches(request)
                && !PAGES.matches(request);
    }
}
