package dev.paymentagent.security;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.server.resource.web.OAuth2ProtectedResourceMetadataFilter;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Tells an MCP client where to get a token, as RFC 9728 describes. */
record ResourceMetadata(String issuer, @Nullable String publicUrl, List<String> scopes) {

    private static final String PATH = "/.well-known/oauth-protected-resource";

    Filter filter() {
        var filter = new OAuth2ProtectedResourceMetadataFilter();
        filter.setProtectedResourceMetadataCustomizer(metadata -> metadata.authorizationServer(issuer)
                .resourceName("payment-agent")
                .tlsClientCertificateBoundAccessTokens(false)
                .claims(claims -> {
                    claims.computeIfPresent("resource", (name, seen) -> asPublished(seen.toString()));
                    if (!scopes.isEmpty()) {
                        claims.put("scopes_supported", scopes);
                    }
                }));
        return filter;
    }

    /** The value of a 401's WWW-Authenticate header. */
    String challenge(HttpServletRequest request) {
        String base = publicUrl != null
                ? publicUrl
                : ServletUriComponentsBuilder.fromContextPath(request).toUriString();
        return "Bearer resource_metadata=\"" + base + PATH
                + (request.getServletPath().equals("/mcp") ? "/mcp" : "") + "\""
                + (scopes.isEmpty() ? "" : ", scope=\"" + String.join(" ", scopes) + "\"");
    }

    /** Behind a proxy, the address that a request arrived at is not the one that the client used. */
    private String asPublished(String resource) {
        return publicUrl == null ? resource : publicUrl + (resource.endsWith("/mcp") ? "/mcp" : "");
    }
}
