package dev.paymentagent.security;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.remote.Deadline;
import dev.paymentagent.web.ApiProblem;
import dev.paymentagent.web.BufferedBody;
import dev.paymentagent.web.UnreadableRequestException;
import jakarta.servlet.ServletException;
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
 * Bounds what requests with no valid key may hold: how many there are, how many bytes, and for how long. They have their
 * own permits, so they cannot crowd out callers or health checks.
 *
 * <p>This is a Tomcat valve because a servlet filter can neither put a deadline on a body, nor stop Tomcat from waiting
 * for the rest of one after the reply.
 */
final class AnonymousRequestValve extends ValveBase implements AccessLog {

    /** Stripe's events can be large, and Stripe retries a refused one for days. */
    static final int MAX_BODY_BYTES = 512 * 1024;

    private static final Duration BODY_TIMEOUT = Duration.ofSeconds(5);
    private static final long POLL_MILLIS = 10;

    private final ApiKeyAuthenticator authenticator;
    private final AnonymousLogFilter log;
    private final Semaphore uploads;
    private final Semaphore chunkedUploads;
    private final Semaphore downloads;

    /** @param spareThreads the threads that callers cannot take. A few of them are left for health checks. */
    AnonymousRequestValve(ApiKeyAuthenticator authenticator, AnonymousLogFilter log, int spareThreads) {
        super(true);
        this.authenticator = authenticator;
        this.log = log;
        int quarter = Math.max(2, Math.min(24, (spareThreads - 1) / 4));
        this.uploads = new Semaphore(quarter);
        // A chunk's header can be sent so slowly that its read outlasts the deadline. So these have their own permits.
        this.chunkedUploads = new Semaphore(quarter / 2);
        // A browser asks for many of the console's files at once.
        this.downloads = new Semaphore(quarter * 5 / 2);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        String path = requireNonNullElse(request.getDecodedRequestURI(), "");
        if (!path.endsWith(SecurityConfiguration.STRIPE_WEBHOOK)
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
                // A health check needs no permit, since one short reply on a connection cannot block.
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
        // This valve writes no log, so it needs no attributes.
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
            ApiProblem.refusing(request, ErrorCode.OVERLOADED, AdmissionFilter.BUSY)
                    .writeTo(response);
            return;
        }
        try {
            getNext().invoke(request, response);
            // A client that does not read its reply must block here, while it holds a permit.
            response.finishResponse();
        } finally {
            downloads.release();
        }
    }

    private void upload(Request request, Response response, Semaphore permits) throws IOException, ServletException {
        if (!permits.tryAcquire()) {
            answerWithoutBody(
                    request, response, new UnreadableRequestException(ErrorCode.OVERLOADED, AdmissionFilter.BUSY));
            return;
        }
        try {
            byte[] body = read(request, response);
            request.setAttribute(BufferedBody.ATTRIBUTE, (BufferedBody) () -> body);
            getNext().invoke(request, response);
            response.finishResponse();
        } catch (UnreadableRequestException unread) {
            answerWithoutBody(request, response, unread);
        } finally {
            permits.release();
        }
    }

    /** The route still answers, usually with a 401. Then the connection closes without waiting for the body. */
    private void answerWithoutBody(Request request, Response response, UnreadableRequestException why)
            throws IOException, ServletException {
        request.setAttribute(BufferedBody.ATTRIBUTE, (BufferedBody) () -> {
            throw why;
        });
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
            // An oversized body is read and dropped, so that its sender can read the reply.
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
                throw UnreadableRequestException.tooLarge(MAX_BODY_BYTES);
            }
            return body.toByteArray();
        } catch (IOException cut) {
            throw tooLarge
                    ? UnreadableRequestException.tooLarge(MAX_BODY_BYTES)
                    : UnreadableRequestException.invalid("The body was cut short, or did not arrive within 5 seconds.");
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
