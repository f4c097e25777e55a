package dev.paymentagent.security;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.LoadLimits;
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
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Refuses requests over a caller's rate or the service's capacity, so that none queues. The actuator is exempt. */
final class LoadSheddingFilter extends OncePerRequestFilter {

    static final String BUSY = "The service is busy. Please try again shortly.";

    private final Semaphore permits;
    private final @Nullable RateLimiter rateLimit;
    private final RejectionCounter rejections;

    LoadSheddingFilter(LoadLimits limits, RejectionCounter rejections, MeterRegistry meters, Clock clock) {
        Semaphore free = new Semaphore(limits.maxRequests());
        this.permits = free;
        this.rateLimit = limits.rateLimit() == 0 ? null : new RateLimiter(limits.rateLimit(), clock);
        this.rejections = rejections;
        Gauge.builder("payments.requests.active", () -> limits.maxRequests() - free.availablePermits())
                .register(meters);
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
        Optional<ApiProblem> refusal = overRate(request);
        if (refusal.isPresent()) {
            refusal.get().writeTo(response);
        } else if (!permits.tryAcquire()) {
            rejections.count(ErrorCode.OVERLOADED, "payments.max-requests is reached");
            ApiProblem.refusing(request, ErrorCode.OVERLOADED, BUSY).writeTo(response);
        } else {
            try {
                chain.doFilter(request, response);
            } finally {
                permits.release();
            }
        }
    }

    private Optional<ApiProblem> overRate(HttpServletRequest request) {
        if (rateLimit == null) {
            return Optional.empty();
        }
        Authentication known = SecurityContextHolder.getContext().getAuthentication();
        if (known == null || !(known.getPrincipal() instanceof Caller caller)) {
            return Optional.empty();
        }
        return rateLimit.take(caller.name()).map(wait -> {
            rejections.count(ErrorCode.RATE_LIMITED, caller.name() + " is over payments.rate-limit");
            return ApiProblem.refusing(
                            request, ErrorCode.RATE_LIMITED, "This caller is sending too fast. Please slow down.")
                    .retryAfter(wait);
        });
    }
}
