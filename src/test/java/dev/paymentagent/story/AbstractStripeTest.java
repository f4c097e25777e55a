package dev.paymentagent.story;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.provider.stripe.FakeRequest;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.provider.stripe.Fault;
import dev.paymentagent.provider.stripe.Hold;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;
import tools.jackson.databind.JsonNode;

/**
 * The whole service over HTTP, with Stripe and a model on loopback. Subclasses with the same settings share one context,
 * and so one fake Stripe. The methods here return only what the current test has added to it.
 */
@ContextConfiguration(initializers = {ModelInitializer.class, StripeInitializer.class})
@TestPropertySource(properties = AbstractStripeTest.TIMEOUT)
abstract class AbstractStripeTest extends AbstractServiceTest {

    static final String TIMEOUT = "payments.provider-timeout=3s";
    static final String MODEL_KEY = "sk-model-secret";

    @Autowired
    FakeClock clock;

    @Autowired
    FakeStripe stripe;

    @Autowired
    FakeModel model;

    Client shop;
    Client boss;

    private int earlierIntents;
    private int earlierRefunds;
    private int earlierRequests;

    private final List<TestService> ownServices = new ArrayList<>();

    @DynamicPropertySource
    static void registerSettings(DynamicPropertyRegistry registry) {
        register(registry, commonSettings());
    }

    @BeforeEach
    void reset() {
        // This puts the charges of earlier tests outside any period that this test searches.
        clock.advance(Duration.ofDays(3));
        model.reset();
        connect();
        earlierIntents = stripe.intents().size();
        earlierRefunds = stripe.refunds().size();
        earlierRequests = stripe.requests().size();
    }

    @AfterEach
    void cleanUp() throws IOException {
        stripe.heal();
        for (TestService own : ownServices) {
            own.close();
        }
    }

    /** The rest of the test uses a service of its own, which it may restart. */
    void startOwnService(String... more) {
        service = new TestService(clock, settings(more));
        ownServices.add(service);
        connect();
    }

    String[] settings(String... more) {
        return TestService.all(
                StripeFixture.settings(stripe),
                commonSettings(),
                new String[] {TIMEOUT, "spring.ai.openai.base-url=" + model.url()},
                more);
    }

    private static String[] commonSettings() {
        Stream<String> limits = Stream.of("JPY", "UGX", "ISK", "MGA", "KWD")
                .flatMap(currency -> Stream.of("per-payment", "per-day", "approval-above")
                        .map(limit -> "payments.limits." + currency + "." + limit + "=1000000"));
        return TestService.all(TestService.caller("platform", "client"), limits.toArray(String[]::new), new String[] {
            "payments.callers.platform.name-payer=true",
            "payments.limits.USD.per-day=500",
            "payments.limits.USD.approval-above=400",
            "spring.ai.openai.api-key=" + MODEL_KEY
        });
    }

    void connect() {
        shop = service.client().as("shop-key");
        boss = service.client().as("boss-key");
    }

    /** The shop's client, with an idempotency key that it has not used. */
    Client withNewKey() {
        return shop.key(UUID.randomUUID().toString());
    }

    List<FakeObject> intents() {
        return stripe.intents().stream().skip(earlierIntents).toList();
    }

    /** What Stripe has charged, in its own units. */
    List<Long> charged() {
        return amountsPaid(intents());
    }

    List<FakeObject> refunds() {
        return stripe.refunds().stream().skip(earlierRefunds).toList();
    }

    List<Long> refunded() {
        return amountsPaid(refunds());
    }

    List<FakeRequest> sent(Endpoint... endpoints) {
        return stripe.requests().stream()
                .skip(earlierRequests)
                .filter(request -> endpoints.length == 0 || List.of(endpoints).contains(request.endpoint()))
                .toList();
    }

    /** Opens a connection to the service and sends these exact characters. */
    Socket open(String request) throws IOException {
        Socket socket = new Socket("127.0.0.1", URI.create(shop.baseUrl()).getPort());
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    Response now(Response payment) {
        return shop.get("/payments/" + idOf(payment));
    }

    static String idOf(Response reply) {
        return reply.at(reply.status() < 400 ? "id" : "payment_id");
    }

    static Response refund(Client client, Response charge, String amount) {
        return client.post("/payments/" + idOf(charge) + "/refunds", Json.write(Map.of("amount", amount)));
    }

    static Response payInvoice(Client client, String amount) {
        return client.post("/payments", Json.write(Map.of("amount", amount, "reference", "INV-7")));
    }

    Response deliver(FakeStripe.SignedEvent event) {
        return service.client().with("Stripe-Signature", event.signature()).post("/webhooks/stripe", event.body());
    }

    /** Each change of status in the payment's record. Each was announced in the same commit. */
    List<String> changesOf(Response payment) {
        return shop.get("/runs/" + payment.at("run_id"))
                .json()
                .path("events")
                .valueStream()
                .filter(event -> event.path("type").asString().equals("state_change"))
                .map(event -> event.at("/data/to").asString())
                .toList();
    }

    JsonNode circuit() {
        return shop.get("/circuits").json().at("/breakers/0");
    }

    String circuitState() {
        return circuit().path("state").asString();
    }

    void openTheCircuit() {
        stripe.next(Endpoint.CREATE, Fault.unavailable(), Fault.unavailable(), Fault.unavailable());
        while (circuitState().equals("CLOSED")) {
            assertThat(withNewKey().pay("5").summary()).isEqualTo("502 provider_unavailable no");
        }
    }

    /** Runs the workers once an hour, which is long enough for any step of the back-off. */
    void passHours(int hours) {
        for (int hour = 0; hour < hours; hour++) {
            service.pass(Duration.ofHours(1));
        }
    }

    /** A payment that is still processing after this is flagged. */
    void passThreeWeeks() {
        service.pass(Duration.ofDays(22));
    }

    /** Sends a request on another thread, and returns once Stripe is holding it. */
    CompletableFuture<Response> heldAt(Endpoint endpoint, Hold hold, Supplier<Response> request) {
        stripe.next(endpoint, hold);
        CompletableFuture<Response> reply = CompletableFuture.supplyAsync(request, work -> new Thread(work).start());
        hold.awaitArrival();
        return reply;
    }

    private static List<Long> amountsPaid(List<FakeObject> objects) {
        return objects.stream()
                .filter(FakeObject::succeeded)
                .map(FakeObject::amount)
                .toList();
    }
}
