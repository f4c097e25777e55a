package dev.paymentagent.security;

import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.web.ProblemHandler;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses other sites' pages, then tells Spring Security who is calling. */
final class KeyFilter extends OncePerRequestFilter {

    private static final Pattern LOOPBACK_NAME = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[[0:]+1]");

    private final ApiKeyAuthenticator authenticator;

    KeyFilter(ApiKeyAuthenticator authenticator) {
        this.authenticator = authenticator;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        if (fromAnotherSite(request)) {
            ProblemHandler.write(
                    response,
                    ProblemHandler.turnAway(
                            request, ErrorCode.FORBIDDEN, "Requests from another site's Origin or Host are refused."));
            return;
        }
        authenticator.callerOf(request).ifPresent(caller -> {
            SecurityContext context = SecurityContextHolder.createEmptyContext();
            context.setAuthentication(new PreAuthenticatedAuthenticationToken(
                    caller,
                    null,
                    caller.roles().stream()
                            .map(role -> new SimpleGrantedAuthority("ROLE_" + role))
                            .toList()));
            SecurityContextHolder.setContext(context);
        });
        chain.doFilter(request, response);
    }

    /** On the open default, any page in the user's browser could otherwise post a payment, or rebind its name to us. */
    private boolean fromAnotherSite(HttpServletRequest request) {
        if (authenticator.open()
                && !LOOPBACK_NAME.matcher(request.getServerName()).matches()) {
            return true;
        }
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if ("same-origin".equals(site)) {
            return false;
        }
        if (origin != null) {
            return !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
        }
        return site != null && !site.equals("none") && !request.getMethod().equals("GET");
    }
}
