package dev.paymentagent.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.remote.HttpResult.Fault;
import dev.paymentagent.remote.LoopbackServer.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BoundedHttpTest {

    private static final Duration PATIENT = Duration.ofSeconds(30);

    private final BoundedHttp http = new BoundedHttp(100_000);

    @Test
    void acceptsABodyUpToTheLimitAndNoByteMore() {
        try (LoopbackServer echo = new LoopbackServer(request -> Response.of(200, request.body()))) {
            String fits = "é".repeat(50_000);

            assertThat(http.send(post(echo.origin(), fits), PATIENT))
                    .isInstanceOfSatisfying(
                            HttpResult.Reply.class,
                            reply -> assertThat(reply.body()).isEqualTo(fits));
            assertThat(http.send(post(echo.origin(), fits + "x"), PATIENT)).isEqualTo(Fault.TOO_LARGE);
        }
    }

    @Test
    void knowsWhenNothingWasSent() throws IOException {
        // Bound but not listening, so the port stays ours and refuses connections.
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress("127.0.0.1", 0));

            assertThat(http.send(post("http://127.0.0.1:" + reserved.getLocalPort(), "x"), PATIENT))
                    .isEqualTo(Fault.NOT_CONNECTED);
        }
    }

    @Test
    void closesTheConnectionAtTheDeadline() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            silent.setSoTimeout((int) PATIENT.toMillis());
            HttpResult result =
                    http.send(post("http://127.0.0.1:" + silent.getLocalPort(), "x"), Duration.ofSeconds(1));

            assertThat(result).isEqualTo(Fault.TIMEOUT);
            try (Socket connection = silent.accept()) {
                connection.setSoTimeout((int) PATIENT.toMillis());
                assertThat(connection.getInputStream().readAllBytes())
                        .asString()
                        .startsWith("POST");
            }
        }
    }

    private static HttpRequest post(String url, String body) {
        return HttpRequest.newBuilder(URI.create(url))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
    }
}
