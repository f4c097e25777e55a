package dev.paymentagent.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Clients that pay and retry. Each payment has a unique amount, which identifies it in the provider's books. */
final class LoadGenerator implements AutoCloseable {

    private static final AtomicInteger NEXT_CENTS = new AtomicInteger(10_000);

    private final List<Client> replicas;
    private final FakeStripe stripe;
    private final Map<Integer, Response> answers = new ConcurrentHashMap<>();
    private final List<CompletableFuture<?>> shopping = new ArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();
    private volatile boolean stopped;

    LoadGenerator(FakeStripe stripe, Client... replicas) {
        this.stripe = stripe;
        this.replicas = List.of(replicas);
    }

    static int newAmount() {
        return NEXT_CENTS.incrementAndGet();
    }

    static Response pay(Client replica, int cents) {
        return replica.key("order-" + cents).pay(BigDecimal.valueOf(cents, 2).toString());
    }

    void keepPaying(int load) {
        for (int i = 0; i < load; i++) {
            shopping.add(JarSettings.inBackground(() -> {
                while (!stopped) {
                    payUntilFinal(newAmount());
                }
                return null;
            }));
        }
    }

    void awaitMorePaid(int payments) {
        long target = paid() + payments;
        await().atMost(JarSettings.TIMEOUT).until(() -> paid() >= target);
    }

    /** Sends one key to the replicas in turn, until one gives a final reply. */
    Response payUntilFinal(int cents) {
        Response answer = await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(JarSettings.TIMEOUT)
                .ignoreException(UncheckedIOException.class)
                .until(
                        () -> pay(replicas.get(turn.getAndIncrement() % replicas.size()), cents),
                        reply -> reply.status() < 500
                                && reply.json().path("final").asBoolean());
        answers.put(cents, answer);
        return answer;
    }

    /** Each "yes" is exactly one charge, under the id that the client was given. Each "no" is none. */
    void assertTheBooksAgree() {
        close();
        shopping.forEach(CompletableFuture::join);
        Map<Long, List<String>> charged = stripe.charges().stream()
                .collect(Collectors.groupingBy(
                        FakeObject::amount, Collectors.mapping(FakeObject::paymentId, Collectors.toList())));
        assertThat(answers).isNotEmpty().allSatisfy((cents, answer) -> {
            assertThat(answer.summary()).isIn("201 succeeded yes", "409 not_paid no");
            assertThat(charged.getOrDefault((long) cents, List.of()))
                    .isEqualTo(answer.status() == 201 ? List.of(answer.at("id")) : List.of());
        });
    }

    @Override
    public void close() {
        stopped = true;
    }

    private long paid() {
        return answers.values().stream()
                .filter(answer -> answer.status() == 201)
                .count();
    }
}
