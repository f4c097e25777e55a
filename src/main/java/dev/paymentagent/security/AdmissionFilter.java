package dev.paymentagent.security;

import dev.paymentagent.admission.Admission;
import dev.paymentagent.admission.LoadLimits;
import dev.paymentagent.admission.RateLimiter;
import dev.paymentagent.admission.RejectionCounter;
import dev.paymentagent.admission.Ticket;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.web.ApiProblem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Admits a caller's request, unless a restore's hold keeps it out, it is over its rate, or the replica is full. It runs after Spring
 * Security, so a request with a wrong key takes nothing. {@link AnonymousRequestValve} bounds those.
 */
final class AdmissionFilter extends OncePerRequestFilter {

    static final String BUSY = "The service is busy. Please try again shortly.";
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private final Admission admission;
    private final RestoreHold hold;
    private final @Nullable RateLimiter rateLimit;
    private final RejectionCounter rejections;

    AdmissionFilter(
            Admission admission, RestoreHold hold, LoadLimits limits, RejectionCounter rejections, Clock clock) {
        this.admission = admission;
        this.hold = hold;
        this.rateLimit = limits.rateLimit() == 0 ? null : new RateLimiter(limits.rateLimit(), clock);
        this.rejections = rejections;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Authentication known = SecurityContextHolder.getContext().getAuthentication();
        if (known == null || !(known.getPrincipal() instanceof Caller caller)) {
            chain.doFilter(request, response);
        } else if (caller.confinedTo() != null && isHeld()) {
            // A client's key may have been revoked since the backup, and the backup's answers may be out of date.
            new ApiProblem(
                            ErrorCode.RESTORING,
                            RestoreHold.REASON + " Send the request again later, with the same key.",
                            Charged.UNKNOWN)
                    .writeTo(response);
        } else if (isUnlimited(request)) {
            chain.doFilter(request, response);
        } else {
            serveInTurn(caller.name(), request, response, chain);
        }
    }

    private void serveInTurn(String caller, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Optional<Duration> wait = rateLimit == null ? Optional.empty() : rateLimit.take(caller);
        if (wait.isPresent()) {
            rejections.count(ErrorCode.RATE_LIMITED, caller + " is over payments.rate-limit");
            ApiProblem.refusing(request, ErrorCode.RATE_LIMITED, "This caller is sending too fast. Please slow down.")
                    .retryAfter(wait.get())
                    .writeTo(response);
            return;
        }
        try (Ticket ticket = admission
                .admit(caller, !request.getMethod().equals("GET"), LONGEST_WAIT)
                .orElse(null)) {
            if (ticket == null) {
                ApiProblem.refusing(request, ErrorCode.OVERLOADED, BUSY).writeTo(response);
            } else {
                request.setAttribute(Ticket.ATTRIBUTE, ticket);
                chain.doFilter(request, response);
            }
        }
    }

    /** With no callers configured, the console's files and Stripe's webhooks would count against the local caller's rate. */
    private static boolean isUnlimited(HttpServletRequest request) {
        return request.getServletPath().startsWith("/actuator/")
                || request.getServletPath().equals(SecurityConfiguration.STRIPE_WEBHOOK)
                || SecurityConfiguration.PAGES.matches(request);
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
