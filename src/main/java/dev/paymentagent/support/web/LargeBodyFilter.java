package dev.paymentagent.support.web;

import dev.paymentagent.support.ErrorCode;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Bounds the memory that large bodies take together. A body needs several times its size while it is parsed, so all of
 * them together may be a sixteenth of the heap. A request keeps its share until it ends.
 */
@Component
@ConditionalOnWebApplication
class LargeBodyFilter extends OncePerRequestFilter {

    private static final int KB = 1024;
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private record Share(Semaphore free, AtomicInteger heldKb) {}

    private final Semaphore freeKb = new Semaphore((int)
            (Math.max(RequestBodies.MAX_LARGE_BYTES + KB, Runtime.getRuntime().maxMemory() / 16) / KB));

    /** @throws UnreadableRequestException if there is no room for this many more bytes of the current request */
    static void reserve(long bytes) {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        int wanted = (int) (bytes / KB);
        if (request != null
                && request.getAttribute(Share.class.getName(), RequestAttributes.SCOPE_REQUEST)
                        instanceof Share share) {
            if (!acquire(share.free(), wanted)) {
                throw new UnreadableRequestException(
                        ErrorCode.OVERLOADED, "Too many large documents are being sent. Please try again shortly.");
            }
            share.heldKb().addAndGet(wanted);
        }
    }

    private static boolean acquire(Semaphore free, int kilobytes) {
        try {
            return free.tryAcquire(kilobytes, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Share share = new Share(freeKb, new AtomicInteger());
        request.setAttribute(Share.class.getName(), share);
        try {
            chain.doFilter(request, response);
        } finally {
            freeKb.release(share.heldKb().get());
        }
    }
}
