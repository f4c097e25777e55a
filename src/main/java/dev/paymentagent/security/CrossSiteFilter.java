package dev.paymentagent.security;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.web.ApiProblem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses requests from other sites. With no callers configured, any page in the user's browser could otherwise pay. */
final class CrossSiteFilter extends OncePerRequestFilter {

    private static final Pattern LOOPBACK_NAME = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[[0:]+1]");

    private final ApiKeyAuthenticator authenticator;

    CrossSiteFilter(ApiKeyAuthenticator authenticator) {
        this.authenticator = authenticator;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        if (hasReboundName(request) || isFromAnotherSite(request)) {
            ApiProblem.refusing(
                            request, ErrorCode.FORBIDDEN, "Requests from another site's Origin or Host are refused.")
                    .writeTo(response);
        } else {
            chain.doFilter(request, response);
        }
    }

    /** Another site can point its own DNS name at loopback, which makes its requests same-origin. */
    private boolean hasReboundName(HttpServletRequest request) {
        return authenticator.open()
                && !LOOPBACK_NAME.matcher(request.getServerName()).matches();
    }

    private static boolean isFromAnotherSite(HttpServletRequest request) {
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
