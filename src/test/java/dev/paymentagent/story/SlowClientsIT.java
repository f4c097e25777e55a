package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.test.context.TestPropertySource;

/** Clients that never finish a request are dropped after the server's real timeout, and block nobody meanwhile. */
@TestPropertySource(properties = {"server.tomcat.threads.max=30", "payments.max-requests=4"})
@Tag("load")
class SlowClientsIT extends AbstractStripeTest {

    @ParameterizedTest
    @CsvSource({
        "POST /webhooks/stripe, Content-Length: 500000, {",
        "POST /webhooks/stripe, Transfer-Encoding: chunked, 5",
        "POST /payments, Content-Length: 1000, {",
        "OPTIONS *, Content-Length: 1000, {",
        "GET /actuator/health/liveness, Content-Length: 1000, {"
    })
    void unfinishedBodiesBlockNeitherPaymentsNorLivenessAndAreDropped(String line, String header, String start)
            throws IOException {
        List<Socket> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 60; i++) {
                stalled.add(open(line + " HTTP/1.1\r\nHost: localhost\r\n" + header + "\r\n\r\n" + start));
            }

            assertThat(withNewKey().pay("5").summary()).isEqualTo("201 succeeded yes");
            assertThat(service.client().get("/actuator/health/liveness").status())
                    .isEqualTo(200);
            // A request over the limit is answered and closed before its body arrives.
            assertThat(new String(stalled.get(59).getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 ");
            for (Socket socket : stalled) {
                socket.getInputStream().readAllBytes();
            }
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }
}
