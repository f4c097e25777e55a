package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.web.ApiProblem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.WebAttributes;
import org.springframework.transaction.TransactionException;

/** Answers a request that has no active caller, and says why. */
record AuthenticationRefusal(@Nullable ResourceMetadata metadata) implements AuthenticationEntryPoint {

    @Override
    public void commence(HttpServletRequest request, HttpServletResponse response, AuthenticationException anonymous)
            throws IOException {
        AuthenticationException cause =
                request.getAttribute(WebAttributes.AUTHENTICATION_EXCEPTION) instanceof AuthenticationException given
                        ? given
                        : anonymous;
        ErrorCode code = codeOf(cause);
        ApiProblem problem = ApiProblem.refusing(request, code, requireNonNull(cause.getMessage()));
        HttpHeaders headers = problem.headers();
        if (code == ErrorCode.UNAUTHENTICATED && metadata != null) {
            headers.set(HttpHeaders.WWW_AUTHENTICATE, metadata.challenge(request));
        }
        problem.writeTo(response, headers);
    }

    private static ErrorCode codeOf(AuthenticationException cause) {
        if (cause instanceof LockedException) {
            return ErrorCode.FORBIDDEN;
        }
        if (cause.getCause() instanceof DataAccessException || cause.getCause() instanceof TransactionException) {
            return ErrorCode.STORAGE_UNAVAILABLE;
        }
        return cause instanceof AuthenticationServiceException
                ? ErrorCode.ISSUER_UNAVAILABLE
                : ErrorCode.UNAUTHENTICATED;
    }
}
