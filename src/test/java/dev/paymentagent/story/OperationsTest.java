package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.reconciliation.ReconciliationGauges;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.webhook.WebhookDispatcher;
import dev.paymentagent.workflow.WorkflowRunner;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;

/** Load limits, metrics, traces and webhook events, each through the whole service. */
@ContextConfiguration(initializers = {ModelInitializer.class, StripeInitializer.class})
@TestPropertySource(
        properties = {
            "spring.ai.openai.chat.model=fake",
            "payments.max-model-runs=2",
            "payments.max-requests=3",
            "payments.rate-limit=30"
        })
class OperationsTest extends AbstractServiceTest {

    private static final List<LoopbackServer.Request> POSTED = new CopyOnWriteArrayList<>();
    private static final LoopbackServer LISTENER = new LoopbackServer(request -> {
        POSTED.add(request);
        return LoopbackServer.Response.of(200, "");
    });

    @Autowired
    private FakeClock clock;

    @Autowired
    private FakeModel model;

    @Autowired
    private FakeStripe stripe;

    private Client shop;

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry registry) {
        register(registry, TestService.caller("other", "client"), new String[] {
            "payments.events.url=" + LISTENER.origin() + "/events",
            "payments.events.secret=whsec_" + "A".repeat(32),
            "management.opentelemetry.tracing.export.otlp.endpoint=" + LISTENER.origin() + "/v1/traces"
        });
    }

    @BeforeEach
    void reset() {
        stripe.heal();
        model.reset();
        service.pass(Duration.ofSeconds(1));
        service.bean(WebhookDispatcher.class).runOnce();
        POSTED.clear();
        shop = service.client().as("shop-key");
    }

    @Test
    void slowModelsLeaveRoomForJsonPaymentsAndAFullServiceForHealthChecks() {
        int before = stripe.charges().size();
        CountDownLatch modelAnswers = new CountDownLatch(1);
        model.answerWith(request -> {
            Race.await(modelAnswers);
            return FakeModel.Reply.pay("5", "USD");
        });
        List<CompletableFuture<Response>> held = new ArrayList<>();
        held.add(inBackground(() -> shop.key("a").say("Pay $5")));
        held.add(inBackground(() -> shop.key("b").say("Pay $5")));
        await().until(() -> model.count() == 2);

        for (int i = 0; i < 4; i++) {
            assertRefused(shop.key("c").say("Pay $5"), "503 overloaded unknown");
        }
        assertRefused(shop.preview("Pay $5"), "503 overloaded no");
        awaitFreePlace();
        assertThat(shop.key("a").say("Pay $5").summary()).isEqualTo("409 in_progress unknown");
        awaitFreePlace();
        assertThat(shop.key("d").pay("6").summary()).isEqualTo("201 succeeded yes");
        awaitFreePlace();

        Hold lastPlace = Hold.inTransit();
        stripe.next(Endpoint.CONFIRM, lastPlace);
        held.add(inBackground(() -> shop.key("e").pay("7")));
        lastPlace.awaitArrival();
        for (int i = 0; i < 4; i++) {
            assertRefused(shop.key("f").pay("8"), "503 overloaded unknown");
        }
        assertRefused(shop.pay("8"), "503 overloaded no");
        assertThat(service.client().get("/actuator/health/liveness").status()).isEqualTo(200);
        assertThat(metric("payments_requests_active")).isEqualTo(3);
        assertThat(metric("payments_runs_waiting")).isEqualTo(2);

        lastPlace.release();
        modelAnswers.countDown();
        assertThat(held).allMatch(reply -> reply.join().status() == 201);
        assertThat(shop.key("c").say("Pay $5").summary()).isEqualTo("201 succeeded yes");
        assertThat(stripe.charges()).hasSize(before + 5);
        assertThat(model.count()).isEqualTo(3);
    }

    /** A request gives up its place just after its reply is sent, so the next one could still find the service full. */
    private void awaitFreePlace() {
        await().untilAsserted(
                        () -> assertThat(metric("payments_requests_active")).isEqualTo(2));
    }

    @Test
    void aCallerOverItsRateSlowsNobodyElseAndOpensNoCircuit() {
        int before = stripe.requests().size();
        String limited = "payments_turned_away_total{code=\"rate_limited\"}";
        double limitedBefore = metric(limited);
        IntStream.range(0, 30).forEach(n -> assertThat(shop.get("/me").status()).isEqualTo(200));

        for (int i = 0; i < 4; i++) {
            assertRefused(shop.key("a").pay("5"), "429 rate_limited unknown");
        }
        assertRefused(shop.pay("5"), "429 rate_limited no");
        assertThat(shop.as("other-key").get("/circuits").at("overall_status")).isEqualTo("ALL_CLOSED");
        assertThat(metric(limited) - limitedBefore).isEqualTo(5);
        assertThat(stripe.requests()).hasSize(before);

        clock.advance(Duration.ofSeconds(1));
        assertThat(shop.key("a").pay("5").summary()).isEqualTo("201 succeeded yes");
    }

    @Test
    void thePagesOwnFilesUseNoneOfACallersRate() {
        IntStream.range(0, 30).forEach(n -> shop.get("/me"));
        assertThat(shop.get("/me").status()).isEqualTo(429);

        assertThat(List.of(
                        "/",
                        "/console/main.js",
                        "/swagger-ui.html",
                        "/webjars/swagger-ui/swagger-ui.css",
                        "/v3/api-docs"))
                .allSatisfy(path -> assertThat(shop.get(path).status()).as(path).isEqualTo(200));
    }

    @Test
    void metricsShowSpendBrakesFallbacksAndTheOldestPendingPayment() {
        double tokens = metric("payments_model_tokens_total{model=\"fake\"}");
        double cost = metric("payments_model_cost_usd_total{model=\"fake\"}");
        model.then(FakeModel.Reply.pay("5", "USD").usage(1000, 100), FakeModel.Reply.raw(401, "{}"));
        stripe.next(Endpoint.CONFIRM, Fault.commitThenDrop());
        assertThat(shop.key("a").say("Pay $5").summary()).isEqualTo("202 pending unknown");
        assertThat(metric("payments_model_tokens_total{model=\"fake\"}") - tokens)
                .isEqualTo(1100);
        assertThat(metric("payments_model_cost_usd_total{model=\"fake\"}") - cost)
                .isCloseTo(0.0035, within(1e-9));

        shop.key("b").say("Pay $5");
        assertThat(metric("payments_fallbacks_total{fallback=\"rules_reader\"}"))
                .isEqualTo(1);
        String brake = shop.key("c").pay("10001").at("breakers/0/name");
        assertThat(metric("payments_brakes_total{action=\"stop\",brake=\"" + brake + "\"}"))
                .isEqualTo(1);

        clock.advance(Duration.ofSeconds(90));
        service.bean(ReconciliationGauges.class).runOnce();
        assertThat(metric("payments_pending_oldest_age_seconds")).isEqualTo(90);

        service.pass(Duration.ZERO);
        service.bean(ReconciliationGauges.class).runOnce();
        assertThat(metric("payments_pending_oldest_age_seconds")).isZero();
        assertThat(metric("payments_reconciler_heartbeat_timestamp_seconds"))
                .isEqualTo((double) clock.instant().getEpochSecond());
    }

    @Test
    void everyMetricInTheAlertRulesExists() throws IOException {
        stripe.next(Endpoint.CREATE, Fault.unavailable());
        shop.key("a").pay("5");
        List<String> series = shop.get("/actuator/prometheus").body().lines().toList();

        List<MatchResult> used = Pattern.compile("(payments_\\w+)(?:\\{(\\w+=\"\\w+\")})?")
                .matcher(Files.readString(Path.of("docs/deploy/alerts.yaml")))
                .results()
                .toList();

        assertThat(used)
                .isNotEmpty()
                .allSatisfy(selector -> assertThat(series)
                        .as(selector.group())
                        .anyMatch(line -> line.split("[{ ]")[0].equals(selector.group(1))
                                && (selector.group(2) == null || line.contains(selector.group(2)))));
    }

    @Test
    void aWorkflowStepHasATraceOfItsOwn() {
        String workflow = shop.key("traced")
                .post("/workflows", "{\"steps\": [{\"id\": \"a\", \"amount\": \"5\"}]}")
                .at("id");

        service.bean(WorkflowRunner.class).runOnce();

        String run = shop.get("/workflows/" + workflow).at("steps/0/run_id");
        assertThat(shop.get("/runs/" + run).at("trace_id")).matches("[0-9a-f]{32}");
    }

    @Test
    void aRunCarriesItsTraceIdAndSpansCarryNoneOfTheSendersText() {
        String traceId = "0123456789abcdef0123456789abcdef";
        model.then(FakeModel.Reply.pay("5", "USD"));
        Response paid = shop.with("traceparent", "00-" + traceId + "-0123456789abcdef-01")
                .key("aardvark")
                .say("Pay $5 for the aardvark");
        assertThat(shop.get("/runs/" + paid.at("run_id")).at("trace_id")).isEqualTo(traceId);

        shop.get("/payments?reference=aardvark");
        shop.get("/payments?aardvark=1");
        shop.get("/payees/aardvark");

        await().untilAsserted(() -> {
            service.bean(SdkTracerProvider.class).forceFlush().join(10, TimeUnit.SECONDS);
            assertThat(String.join("", bodies("/v1/traces")))
                    .contains("payment-agent", "/payments", "chatModel", "paymentService", "/payees/{id}");
        });
        assertThat(String.join("", bodies("/v1/traces"))).doesNotContain("aardvark", "shop-key");
    }

    @Test
    void paymentsAndCircuitsAreAnnouncedAfterwards() {
        String paid = shop.key("a").pay("5").at("id");
        shop.key("b").pay("2000");
        service.bean(CircuitRegistry.class).named("paymentService").forceOpen(Samples.OPERATOR);
        service.bean(CircuitRegistry.class).named("paymentService").close(Samples.OPERATOR);
        assertThat(bodies("/events")).isEmpty();

        service.bean(WebhookDispatcher.class).runOnce();

        assertThat(bodies("/events").stream().map(Json.MAPPER::readTree))
                .anySatisfy(event ->
                        assertThat(event.at("/data/payment_id").asString("")).isEqualTo(paid))
                .extracting(event -> event.path("type").asString())
                .containsExactlyInAnyOrder(
                        "payment.settled", "payment.approval_needed", "circuit.opened", "circuit.closed");
    }

    private static void assertRefused(Response response, String summary) {
        assertThat(response.summary()).isEqualTo(summary);
        assertThat(response.header("Retry-After")).isEqualTo("1");
    }

    private static CompletableFuture<Response> inBackground(Supplier<Response> request) {
        return CompletableFuture.supplyAsync(request, task -> new Thread(task).start());
    }

    private List<String> bodies(String path) {
        return POSTED.stream()
                .filter(request -> request.path().equals(path))
                .map(LoopbackServer.Request::body)
                .toList();
    }

    private double metric(String series) {
        return shop.get("/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length() + 1)))
                .sum();
    }
}
