package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.test.context.TestPropertySource;

/** Malformed, oversized and unauthenticated requests are refused, and do not harm the service or flood its log. */
@ExtendWith(OutputCaptureExtension.class)
@TestPropertySource(
        properties = {
            "server.tomcat.threads.max=30",
            "payments.max-requests=4",
            "payments.max-model-runs=1",
            "logging.level.root=info"
        })
class MalformedRequestsTest extends AbstractStripeTest {

    @Test
    void aSignedWebhookIsReadWholeHoweverItIsSent() throws IOException {
        FakeStripe.SignedEvent event =
                stripe.sign("{\"data\":{\"object\":{\"note\":\"" + "x".repeat(200_000) + "\"}}}");
        String head = "POST /webhooks/stripe HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nStripe-Signature: "
                + event.signature();
        String chunks = Integer.toHexString(event.body().length()) + "\r\n" + event.body() + "\r\n0\r\n\r\n";

        assertThat(deliver(event).status()).isEqualTo(200);
        assertThat(exchange(head + "\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks))
                .startsWith("HTTP/1.1 200");
        assertThat(deliver(stripe.sign("x".repeat(600_000))).summary()).isEqualTo("413 too_large no");
    }

    @Test
    void aMalformedRequestPutsNoSecretAndNoStackTraceInTheLog(CapturedOutput output) throws IOException {
        String get = "GET /actuator/health%s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n%s\r\n";
        int before = output.getAll().length();

        assertThat(exchange(get.formatted("", "Authorization : Bearer shop-key\r\n")))
                .startsWith("HTTP/1.1 400");
        exchange(get.formatted("", "Cookie: session=\"shop-key, x\r\n"));
        assertThat(exchange(get.formatted("?a=%zz", "")))
                .startsWith("HTTP/1.1 400")
                .contains("invalid_request");

        assertThat(output.getAll().substring(before)).isEmpty();
    }

    @Test
    void anOddParameterNameOrMethodIsTheClientsError() {
        assertThat(boss.get("/payments?a%C2%9B=1").summary()).isEqualTo("400 invalid_request no");
        assertThat(boss.send("QUERY", "/me", new byte[0]).summary()).isEqualTo("405 method_not_allowed no");
    }

    @Test
    void requestsWithNoKeyWriteOnlyAFewEntriesAMinuteWhateverLogsThem(CapturedOutput output) {
        LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());
        String chatty = "org.springframework.security.web.FilterChainProxy";
        clock.advance(Duration.ofMinutes(1));
        logging.setLogLevel(chatty, LogLevel.DEBUG);
        try {
            IntStream.range(0, 50).forEach(unused -> service.client().get("/payments"));
        } finally {
            logging.setLogLevel(chatty, null);
        }

        assertThat(output.getAll()
                        .lines()
                        .filter(line -> line.contains("Securing GET /payments"))
                        .count())
                .isBetween(1L, 10L);
    }

    @Test
    void questionsAreBoundedWhileThePaymentCircuitIsOpen() {
        openTheCircuit();
        CountDownLatch asked = new CountDownLatch(1);
        CountDownLatch answer = new CountDownLatch(1);
        model.answerWith(request -> {
            asked.countDown();
            Race.await(answer);
            return Reply.say("Nothing.");
        });
        CompletableFuture<Response> first =
                CompletableFuture.supplyAsync(() -> withNewKey().say("What did I pay?"));
        Race.await(asked);

        Response second = withNewKey().say("What did I pay?");
        Response order = withNewKey().say("Pay $5");
        answer.countDown();

        assertThat(second.at("code") + " " + second.at("retryable")).isEqualTo("overloaded true");
        assertThat(order.at("code")).isEqualTo("circuit_open");
        assertThat(first.join().at("status")).isEqualTo("answered");
    }

    @Test
    void aRequestThatCanNeverSucceedSaysSo() {
        assertThat(List.of(
                        withNewKey().post("/payments", "{"),
                        boss.key("k").pay("5"),
                        withNewKey().pay("99999"),
                        service.client().key("k").pay("5")))
                .extracting(reply -> reply.status() + " " + reply.at("retryable"))
                .containsExactly("400 false", "403 false", "403 false", "401 false");

        Response held = withNewKey().pay("450");
        stripe.always(Fault.unavailable(), Endpoint.CREATE);
        assertThat(withNewKey().pay("5").at("retryable")).isEqualTo("true");
        Response approved = boss.post("/payments/" + idOf(held) + "/approve", "");
        assertThat(approved.at("code") + " " + approved.at("retryable")).isEqualTo("provider_unavailable false");
    }

    private String exchange(String request) throws IOException {
        try (Socket socket = open(request)) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
