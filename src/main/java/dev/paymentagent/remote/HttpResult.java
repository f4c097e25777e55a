package dev.paymentagent.remote;

import java.net.http.HttpHeaders;

/** A complete HTTP reply, or the reason why there is none. */
public sealed interface HttpResult {

    /** {@code body} is decoded as UTF-8. */
    record Reply(int status, HttpHeaders headers, String body) implements HttpResult {}

    enum Fault implements HttpResult {
        /** No connection was made, so nothing was sent. After every other fault the server may have acted. */
        NOT_CONNECTED,
        TIMEOUT,
        BROKEN,
        TOO_LARGE
    }
}
