package dev.paymentagent.provider.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.json.JsonMapper;

/**
 * A stateful Stripe on loopback, built from recordings and documentation as {@link FakeRules} says. Any test key is accepted. Script it with
 * {@link Fault} and {@link Hold}, and assert on its books. Idempotency keys expire after 24 hours on its clock.
 */
public final class FakeStripe implements AutoCloseable {

    public static final String API_KEY = "sk_test_fake";
    public static final String WEBHOOK_SECRET = "whsec_fake";
    /** A payment method that is always declined. */
    public static final String DECLINED_METHOD = "pm_card_declined";
    /** A payment method that does not exist. */
    public static final String MISSING_METHOD = "pm_missing";

    public static final String DETACHED_METHOD = "pm_detached";
    /** A SEPA account that Stripe finds no mandate for by itself. Other ids that start with pm_sepa or pm_ach need none. */
    public static final String SEPA_METHOD_NEEDING_MANDATE = "pm_sepa_unsigned_shop";

    /** A webhook's body and its {@code Stripe-Signature} header. */
    public record SignedEvent(String body, String signature) {}

    private final Clock clock;
    private final FakeBooks books;
    private final FakeKeys keys;
    private final FakeWire wire = new FakeWire(this::handle);
    private final Queue<FakeRequest> requests = new ConcurrentLinkedQueue<>();
    private final Map<Endpoint, Queue<Fault>> scripted = new ConcurrentHashMap<>();
    private final Map<Endpoint, Fault> standing = new ConcurrentHashMap<>();
    private final AtomicLong requestIds = new AtomicLong();
    private final AtomicLong events = new AtomicLong();
    private volatile Duration delay = Duration.ZERO;

    public FakeStripe(Clock clock) {
        this.clock = clock;
        this.books = new FakeBooks(clock);
        this.keys = new FakeKeys(clock);
        wire.listen();
    }

    public String url() {
        return "http://127.0.0.1:" + wire.port();
    }

    public StripeSettings settings() {
        return new StripeSettings(API_KEY, url(), WEBHOOK_SECRET, 0, "order_id");
    }

    /** Treats the endpoint's next requests so, one fault for each. */
    public void next(Endpoint endpoint, Fault... faults) {
        scripted.computeIfAbsent(endpoint, unused -> new ConcurrentLinkedQueue<>())
                .addAll(List.of(faults));
    }

    /** Treats so every request that {@link #next} does not cover, at these endpoints or, with none named, at all. */
    public void always(Fault fault, Endpoint... endpoints) {
        Stream.of(endpoints.length == 0 ? Endpoint.values() : endpoints).forEach(each -> standing.put(each, fault));
    }

    public void delayEachCall(Duration time) {
        delay = time;
    }

    /** Closes every connection and refuses new ones, until {@link #heal}. */
    public void stopListening() {
        wire.stopListening();
    }

    /** Forgets all faults and listens again, on the same port and with the same books. */
    public void heal() {
        scripted.clear();
        standing.clear();
        wire.listen();
    }

    /** Completes a processing intent or a pending refund, or rolls a stored 500 forward. */
    public void succeed(String id) {
        books.change(id, "succeeded", null);
    }

    /** Declines a processing intent, or fails a refund. */
    public void fail(String id, String code) {
        books.change(id, books.get(id).isRefund() ? "failed" : "requires_payment_method", code);
    }

    public void dispute(String intentId) {
        dispute(intentId, "needs_response");
    }

    /** Returns the dispute's id. */
    public String dispute(String intentId, String status) {
        return dispute(intentId, status, books.get(intentId).amount());
    }

    /** For a part of the charge. */
    public String dispute(String intentId, String status, long cents) {
        return books.dispute(intentId, status, cents);
    }

    /** Returns the refund's id. */
    public String refundInDashboard(String intentId, long cents) {
        return books.addOutside(Endpoint.REFUND, cents, Map.of("payment_intent", intentId));
    }

    /** What an old API version recorded when the rest of an intent was not captured. */
    public String releaseUncaptured(String intentId, long cents) {
        return books.addOutside(
                Endpoint.REFUND,
                cents,
                Map.of("payment_intent", intentId, "balance_transaction", "txn_partial_capture_reversal"));
    }

    /** A paid intent that other software made. Its charge has the same id, with ch_ for pi_. The parameter "guest" gives it a Checkout Session with that address. */
    public String chargeElsewhere(long cents, Map<String, String> params) {
        return books.addOutside(Endpoint.CREATE, cents, params);
    }

    /** A paid Charge with no intent, as older software makes. Its id starts with ch_. */
    public String chargeWithoutIntent(long cents, Map<String, String> params) {
        return books.addOutside(Endpoint.GET_CHARGE, cents, params);
    }

    /** Adds or replaces a customer. The default payment method may be null. */
    public void putCustomer(String id, String name, String email, String defaultMethod) {
        books.addCustomer(id, name, email, defaultMethod);
    }

    /** Every PaymentIntent, oldest first. */
    public List<FakeObject> intents() {
        return books.all(false);
    }

    /** The intents that moved money. */
    public List<FakeObject> charges() {
        return intents().stream().filter(FakeObject::succeeded).toList();
    }

    /** Every refund, whatever its status, oldest first. */
    public List<FakeObject> refunds() {
        return books.all(true);
    }

    /** Every request that arrived, including those that a fault then stopped. */
    public List<FakeRequest> requests() {
        return List.copyOf(requests);
    }

    public List<FakeRequest> requests(Endpoint endpoint) {
        return requests.stream()
                .filter(request -> request.endpoint() == endpoint)
                .toList();
    }

    /** An event such as {@code payment_intent.succeeded}, holding the object as it is now. The test delivers it. */
    public SignedEvent event(String type, String objectId) {
        return sign(JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "id",
                        "evt_fake" + events.incrementAndGet(),
                        "object",
                        "event",
                        "type",
                        type,
                        "created",
                        clock.instant().getEpochSecond(),
                        "data",
                        Map.of("object", books.get(objectId).json()))));
    }

    /** Signs any body at the present time, as Stripe does for each delivery. */
    public SignedEvent sign(String body) {
        long second = clock.instant().getEpochSecond();
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(WEBHOOK_SECRET.getBytes(UTF_8), "HmacSHA256"));
            byte[] signature = mac.doFinal((second + "." + body).getBytes(UTF_8));
            return new SignedEvent(body, "t=" + second + ",v1=" + HexFormat.of().formatHex(signature));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public void close() {
        wire.close();
    }

    private FakeReply handle(FakeRequest request) {
        return answer(request).withHeader("Request-Id", "req_fake" + requestIds.incrementAndGet());
    }

    private FakeReply answer(FakeRequest request) {
        requests.add(request);
        pause();
        if (!request.headers().getOrDefault("authorization", "").matches("Bearer [sr]k_test_\\w+")) {
            return FakeReply.invalid(401, null);
        }
        Fault fault = Optional.ofNullable(scripted.get(request.endpoint()))
                .map(Queue::poll)
                .orElseGet(() -> standing.getOrDefault(request.endpoint(), Fault.none()));
        return fault.apply(new Fault.Call() {
            @Override
            public FakeReply once(Supplier<FakeReply> endpoint) {
                return keys.once(request, endpoint);
            }

            @Override
            public FakeReply execute(String status, String declineCode) {
                return books.serve(request, status, declineCode);
            }
        });
    }

    private void pause() {
        try {
            TimeUnit.NANOSECONDS.sleep(delay.toNanos());
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
