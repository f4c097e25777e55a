package dev.paymentagent.security;

import jakarta.servlet.http.HttpServletRequest;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.web.authentication.preauth.AbstractPreAuthenticatedProcessingFilter;
import org.springframework.security.web.context.RequestAttributeSecurityContextRepository;

/**
 * Passes the bearer key to Spring Security. A request with a wrong key continues as anonymous, so the routes that need no
 * key still answer it. Spring's own bearer filter would refuse it at once.
 */
final class ApiKeyFilter extends AbstractPreAuthenticatedProcessingFilter {

    ApiKeyFilter(ApiKeyAuthenticator authenticator) {
        setAuthenticationManager(new ProviderManager(authenticator));
        setSecurityContextRepository(new RequestAttributeSecurityContextRepository());
    }

    /** Spring Security logs the principal, so the request with its key travels as the credentials. */
    @Override
    protected Object getPreAuthenticatedPrincipal(HttpServletRequest request) {
        return "bearer";
    }

    @Override
    protected Object getPreAuthenticatedCredentials(HttpServletRequest request) {
        return request;
    }
}
