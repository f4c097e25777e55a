package dev.paymentagent.agent;

import static dev.paymentagent.agent.NoVerdictException.agentFailed;
import static dev.paymentagent.agent.NoVerdictException.requestRejected;

import dev.paymentagent.remote.BoundedHttp;
import dev.paymentagent.remote.Deadline;
import dev.paymentagent.remote.HttpResult;
import dev.paymentagent.remote.HttpResult.Fault;
import dev.paymentagent.remote.HttpResult.Reply;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends HTTP requests to one agent. No other layer retries. */
final class AgentHttp {

    private static final int MAX_REPLY_BYTES = 256 << 10;
    private static final int MAX_ATTEMPTS = 3;
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(2);

    private final BoundedHttp http = new BoundedHttp(MAX_REPLY_BYTES);
    private final @Nullable String authorization;

    AgentHttp(@Nullable String authorization) {
        this.authorization = authorization;
    }

    HttpRequest.Builder request(URI url) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(url).header("A2A-Version", "1.0").header("Accept", "application/json");
        return authorization == null ? request : request.header("Authorization", authorization);
    }

    /** For a request that changes nothing, and so may be repeated. */
    Reply read(HttpRequest request, Deadline deadline) {
        return send(() -> request, deadline, AgentHttp::isTransient);
    }

    /** For a request that starts work. An agent may not notice a duplicate, so it is retried only if it was never sent. */
    Reply write(Supplier<HttpRequest> request, Deadline deadline) {
        return send(request, deadline, result -> result == Fault.NOT_CONNECTED);
    }

    void sendAndForget(HttpRequest request) {
        http.sendAndForget(request, CANCEL_TIMEOUT);
    }

    private Reply send(Supplier<HttpRequest> request, Deadline deadline, Predicate<HttpResult> retryable) {
        for (int attempt = 1; ; attempt++) {
            HttpResult result = http.send(request.get(), deadline.left());
            if (attempt == MAX_ATTEMPTS
                    || !retryable.test(result)
                    || !deadline.pause(FIRST_PAUSE_MILLIS << (attempt - 1))) {
                return answered(result);
            }
        }
    }

    private static boolean isTransient(HttpResult result) {
        return result instanceof Reply reply
                ? reply.status() >= 500
                : result == Fault.NOT_CONNECTED || result == Fault.BROKEN;
    }

    /** Returns a 2xx reply, or a 4xx reply that the caller must interpret. Any other result is thrown. */
    private static Reply answered(HttpResult result) {
        if (!(result instanceof Reply reply)) {
            throw agentFailed(
                    switch ((Fault) result) {
                        case NOT_CONNECTED, BROKEN -> "unreachable";
                        case TIMEOUT -> "timeout";
                        case TOO_LARGE -> "too_large";
                    });
        }
        int status = reply.status();
        if (status == 401 || status == 403) {
            throw requestRejected("unauthorized");
        }
        if (status == 429) {
            throw agentFailed("rate_limited");
        }
        if (status == 408 || status >= 500) {
            throw agentFailed("server_error");
        }
        if (status / 100 == 3) {
            throw agentFailed("redirect");
        }
        return reply;
    }
}
