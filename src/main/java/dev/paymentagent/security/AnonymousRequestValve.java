package dev.paymentagent.security;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.provider.stripe.StripeWebhookController;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.http.Deadline;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.ProblemHandler;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.apache.catalina.AccessLog;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.apache.coyote.ContinueResponseTiming;
import org.springframework.http.HttpHeaders;

/**
 * Bounds what requests with no valid key may hold: how many there are, how many bytes, and for how long. They have room
 * of their own, so they cannot crowd out callers or health checks.
 *
 * <p>This is a Tomcat valve because a servlet filter can neither put a deadline on a body, nor stop Tomcat from waiting
 * for the rest of one after the reply.
 */
public final class AnonymousRequestValve extends ValveBase implements AccessLog {

    /** Stripe's events are not ours to keep small, and it retries for days what we refuse. */
    static final int MAX_BODY_BYTES = 512 * 1024;

    private static final String BODY = AnonymousRequestValve.class.getName() + ".body";
    private static final Duration BODY_TIMEOUT = Duration.ofSeconds(5);
    private static final long POLL_MILLIS = 10;

    private final ApiKeyAuthenticator authenticator;
    private final AnonymousLogFilter log;
    private final Semaphore uploads;
    private final Semaphore chunkedUploads;
    private final Semaphore downloads;

    /** @param spareThreads those that callers cannot take. A few of them are left for health checks. */
    AnonymousRequestValve(ApiKeyAuthenticator authenticator, AnonymousLogFilter log, int spareThreads) {
        super(true);
        this.authenticator = authenticator;
        this.log = log;
        int quarter = Math.max(2, Math.min(24, (spareThreads - 1) / 4));
        this.uploads = new Semaphore(quarter);
        // A chunk's header can be sent so slowly that its read outlasts the deadline. So these have their own places.
        this.chunkedUploads = new Semaphore(quarter / 2);
        // A browser asks for many of the console's files at once.
        this.downloads = new Semaphore(quarter * 5 / 2);
    }

    /** The body of a request that needs no key. */
    public static byte[] bodyOf(HttpServletRequest request) {
        Object body = request.getAttribute(BODY);
        if (body instanceof RefusedException unread) {
            throw unread;
        }
        return body == null ? new byte[0] : (byte[]) body;
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        String path = requireNonNullElse(request.getDecodedRequestURI(), "");
        if (!path.endsWith(StripeWebhookController.PATH)
                && authenticator.callerOf(request).isPresent()) {
            getNext().invoke(request, response);
            return;
        }
        log.enter();
        try {
            if (isChunked(request)) {
                upload(request, response, chunkedUploads);
            } else if (request.getContentLengthLong() > 0) {
                upload(request, response, uploads);
            } else if (path.contains("/actuator/")) {
                // A health check needs no place, since one short reply on a connection cannot block.
                response.setHeader(HttpHeaders.CONNECTION, "close");
                getNext().invoke(request, response);
            } else {
                download(request, response);
            }
        } finally {
            log.leave();
        }
    }

    /** Tomcat answers {@code OPTIONS *} without any valve, and would then wait for its body. It tells only the access log. */
    @Override
    public void log(Request request, Response response, long time) {
        if ("*".equals(request.getRequestURI()) && (request.getContentLengthLong() > 0 || isChunked(request))) {
            response.setStatus(HttpServletResponse.SC_BAD_REQUEST);
            request.getCoyoteRequest().action(ActionCode.DISABLE_SWALLOW_INPUT, null);
        }
    }

    @Override
    public void setRequestAttributesEnabled(boolean enabled) {
        // It writes no log, so it has no use for them.
    }

    @Override
    public boolean getRequestAttributesEnabled() {
        return false;
    }

    private static boolean isChunked(Request request) {
        return request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
    }

    private void download(Request request, Response response) throws IOException, ServletException {
        if (!downloads.tryAcquire()) {
            response.setHeader(HttpHeaders.CONNECTION, "close");
            ProblemHandler.write(
                    response, ProblemHandler.turnAway(request, ErrorCode.OVERLOADED, LoadSheddingFilter.BUSY));
            return;
        }
        try {
            getNext().invoke(request, response);
            // A client that does not read its reply must block here, while it holds a place.
            response.finishResponse();
        } finally {
            downloads.release();
        }
    }

    private void upload(Request request, Response response, Semaphore places) throws IOException, ServletException {
        if (!places.tryAcquire()) {
            answerWithoutBody(request, response, new RefusedException(ErrorCode.OVERLOADED, LoadSheddingFilter.BUSY));
            return;
        }
        try {
            request.setAttribute(BODY, read(request, response));
            getNext().invoke(request, response);
            response.finishResponse();
        } catch (RefusedException unread) {
            answerWithoutBody(request, response, unread);
        } finally {
            places.release();
        }
    }

    /** Most routes answer 401 all the same. Then the connection closes, with no wait for the rest of the body. */
    private void answerWithoutBody(Request request, Response response, RefusedException why)
            throws IOException, ServletException {
        request.setAttribute(BODY, why);
        response.setHeader(HttpHeaders.CONNECTION, "close");
        getNext().invoke(request, response);
        response.finishResponse();
        request.getCoyoteRequest().action(ActionCode.DISABLE_SWALLOW_INPUT, null);
    }

    private static byte[] read(Request request, Response response) {
        boolean tooLarge = request.getContentLengthLong() > MAX_BODY_BYTES;
        Deadline deadline = Deadline.after(tooLarge ? BODY_TIMEOUT.dividedBy(10) : BODY_TIMEOUT);
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        try {
            response.sendAcknowledgement(ContinueResponseTiming.ALWAYS);
            // Too large a body is read and dropped, so that its sender gets to hear why.
            long size = 0;
            for (int count = 0; count >= 0 && size != request.getContentLengthLong(); ) {
                awaitBytes(request, deadline);
                count = request.getInputStream().read(buffer);
                size += Math.max(0, count);
                if (count > 0 && size <= MAX_BODY_BYTES) {
                    body.write(buffer, 0, count);
                }
            }
            if (size > MAX_BODY_BYTES) {
                throw Bodies.tooLarge(MAX_BODY_BYTES);
            }
            return body.toByteArray();
        } catch (IOException cut) {
            throw tooLarge
                    ? Bodies.tooLarge(MAX_BODY_BYTES)
                    : new RefusedException(
                            ErrorCode.INVALID_REQUEST, "The body was cut short, or did not arrive within 5 seconds.");
        }
    }

    /** Returns once a read would not block. */
    private static void awaitBytes(Request request, Deadline deadline) throws IOException {
        while (!deadline.left().isZero()) {
            request.getCoyoteRequest().action(ActionCode.AVAILABLE, true);
            if (request.getCoyoteRequest().getAvailable() > 0
                    || request.getInputStream().available() > 0
                    || request.getCoyoteRequest().isFinished()) {
                return;
            }
            if (!deadline.pause(POLL_MILLIS)) {
                break;
            }
        }
        throw new IOException("The body did not arrive in time");
    }
}
