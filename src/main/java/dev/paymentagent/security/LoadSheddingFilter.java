package dev.paymentagent.security;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.provider.stripe.StripeWebhookController;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.LoadLimits;
import dev.paymentagent.support.metrics.RejectionCounter;
import dev.paymentagent.support.web.ProblemHandler;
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

/** Turns away, at once, what would only queue. Health checks and metrics are always let in. */
final class LoadSheddingFilter extends OncePerRequestFilter {

    static final String BUSY = "The service is busy. Please try again shortly.";

    private final Semaphore room;
    private final @Nullable RateLimiter rateLimit;
    private final RejectionCounter rejections;

    LoadSheddingFilter(LoadLimits limits, RejectionCounter rejections, MeterRegistry meters, Clock clock) {
        Semaphore places = new Semaphore(limits.maxRequests());
        this.room = places;
        this.rateLimit = limits.rateLimit() == 0 ? null : new RateLimiter(limits.rateLimit(), clock);
        this.rejections = rejections;
        Gauge.builder("payments.requests.active", () -> limits.maxRequests() - places.availablePermits())
                .register(meters);
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        // On the open default a page's own files come as the one caller's, and would use up its rate.
        // Webhooks need no key, so AnonymousRequests bounds them.
        return request.getServletPath().startsWith("/actuator/")
                || request.getServletPath().equals(StripeWebhookController.PATH)
                || SecurityConfiguration.PAGES.matches(request);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Optional<PaymentResult> refusal = overRate(request);
        if (refusal.isPresent()) {
            ProblemHandler.write(response, refusal.get());
        } else if (!room.tryAcquire()) {
            rejections.count(ErrorCode.OVERLOADED, "payments.max-requests is reached");
            ProblemHandler.write(response, ProblemHandler.turnAway(request, ErrorCode.OVERLOADED, BUSY));
        } else {
            try {
                chain.doFilter(request, response);
            } finally {
                room.release();
            }
        }
    }

    private Optional<PaymentResult> overRate(HttpServletRequest request) {
        if (rateLimit == null) {
            return Optional.empty();
        }
        Authentication known = SecurityContextHolder.getContext().getAuthentication();
        if (known == null || !(known.getPrincipal() instanceof Caller caller)) {
            return Optional.empty();
        }
        return rateLimit.take(caller.name()).map(wait -> {
            rejections.count(ErrorCode.RATE_LIMITED, caller.name() + " is over payments.rate-limit");
            return ProblemHandler.turnAway(
                            request, ErrorCode.RATE_LIMITED, "This caller is sending too fast. Please slow down.")
                    .retryAfter(wait);
        });
    }
}
