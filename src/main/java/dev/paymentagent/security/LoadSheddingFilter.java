package dev.paymentagent.security;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.LoadLimits;
import dev.paymentagent.support.load.CallerTurns;
import dev.paymentagent.support.load.SharedRoom;
import dev.paymentagent.support.metrics.RejectionCounter;
import dev.paymentagent.support.web.ApiProblem;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses requests over a caller's rate or the service's capacity, and serves the rest in turn. The actuator is exempt. */
final class LoadSheddingFilter extends OncePerRequestFilter {

    static final String BUSY = "The service is busy. Please try again shortly.";

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private final SharedRoom room;
    private final int maxRequests;
    private final CallerTurns turns;
    private final @Nullable RateLimiter rateLimit;
    private final RejectionCounter rejections;

    LoadSheddingFilter(
            LoadLimits limits, CallerTurns turns, RejectionCounter rejections, MeterRegistry meters, Clock clock) {
        this.room = new SharedRoom(clock);
        this.maxRequests = limits.maxRequests();
        this.turns = turns;
        this.rateLimit = limits.rateLimit() == 0 ? null : new RateLimiter(limits.rateLimit(), clock);
        this.rejections = rejections;
        Gauge.builder("payments.requests.active", room::taken).register(meters);
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        // With no callers configured, the console's files would count against the local caller's rate.
        // Webhooks need no key, so AnonymousRequestValve bounds them.
        return request.getServletPath().startsWith("/actuator/")
                || request.getServletPath().equals(SecurityConfiguration.STRIPE_WEBHOOK)
                || SecurityConfiguration.PAGES.matches(request);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Authentication known = SecurityContextHolder.getContext().getAuthentication();
        if (known == null || !(known.getPrincipal() instanceof Caller caller)) {
            // AnonymousRequestValve bounds the requests that have no key.
            chain.doFilter(request, response);
            return;
        }
        Optional<Duration> wait = rateLimit == null ? Optional.empty() : rateLimit.take(caller.name());
        if (wait.isPresent()) {
            rejections.count(ErrorCode.RATE_LIMITED, caller.name() + " is over payments.rate-limit");
            ApiProblem.refusing(request, ErrorCode.RATE_LIMITED, "This caller is sending too fast. Please slow down.")
                    .retryAfter(wait.get())
                    .writeTo(response);
        } else if (!room.tryEnter(caller.name(), maxRequests)) {
            refuseAsBusy(request, response, "payments.max-requests is reached");
        } else {
            try {
                serveInTurn(caller, request, response, chain);
            } finally {
                room.leave(caller.name());
            }
        }
    }

    private void serveInTurn(Caller caller, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        if (!turns.enter(caller.name(), !request.getMethod().equals("GET"), LONGEST_WAIT)) {
            refuseAsBusy(request, response, caller.name() + " has more requests than can be served in time");
            return;
        }
        try {
            chain.doFilter(request, response);
        } finally {
            turns.leave();
        }
    }

    private void refuseAsBusy(HttpServletRequest request, HttpServletResponse response, String cause)
            throws IOException {
        rejections.count(ErrorCode.OVERLOADED, cause);
        ApiProblem.refusing(request, ErrorCode.OVERLOADED, BUSY).writeTo(response);
    }
}
