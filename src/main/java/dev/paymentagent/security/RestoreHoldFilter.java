package dev.paymentagent.security;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.web.ApiProblem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.dao.DataAccessException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Keeps clients out during a restore's hold. Their keys may have been revoked since the backup, and its answers may be out of date. */
final class RestoreHoldFilter extends OncePerRequestFilter {

    private final RestoreHold hold;

    RestoreHoldFilter(RestoreHold hold) {
        this.hold = hold;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Authentication known = SecurityContextHolder.getContext().getAuthentication();
        if (known != null && known.getPrincipal() instanceof Caller caller && caller.confinedTo() != null && isHeld()) {
            new ApiProblem(
                            ErrorCode.RESTORING,
                            RestoreHold.REASON + " Send the request again later, with the same key.",
                            Charged.UNKNOWN)
                    .writeTo(response);
        } else {
            chain.doFilter(request, response);
        }
    }

    /** The database is read only if the hold was on when it was last seen. */
    private boolean isHeld() {
        try {
            return hold.isOn();
        } catch (DataAccessException down) {
            return true;
        }
    }
}
