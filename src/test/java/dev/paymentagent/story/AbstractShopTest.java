package dev.paymentagent.story;

import dev.paymentagent.provider.stripe.FakeObject;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.test.context.TestPropertySource;

/** A company with its own Stripe checkout. Each test has new customers and order numbers, since they share one fake Stripe. */
@TestPropertySource(
        properties = {
            "payments.callers.platform.checkout-refunds=P90D",
            "payments.callers.platform.duplicate-window=PT0S",
            "payments.stripe.order-key=shop_order"
        })
abstract class AbstractShopTest extends AbstractStripeTest {

    private static final AtomicInteger NUMBERS = new AtomicInteger(4000);

    Client desk;
    String jane;
    String sam;
    String order;

    @BeforeEach
    void addCustomers() {
        desk = service.client().as("platform-key");
        jane = addCustomer("Jane Doe", "pm_jane");
        sam = addCustomer("Sam Roe", "pm_sam");
        order = newNumber();
    }

    static String newNumber() {
        return String.valueOf(NUMBERS.incrementAndGet());
    }

    static String addressOf(String customer) {
        return customer + "@Example.com";
    }

    String addCustomer(String name, String defaultMethod) {
        String id = "cus_" + newNumber();
        stripe.putCustomer(id, name, addressOf(id), defaultMethod);
        return id;
    }

    /** Returns the intent's id, once Stripe's search has it. More parameters are names and values in turn. */
    String sell(String customer, long cents, String number, String... more) {
        Map<String, String> params = new HashMap<>(Map.of(
                "metadata[shop_order]",
                number,
                "payment_method",
                "pm_card",
                customer.contains("@") ? "guest" : "customer",
                customer));
        for (int i = 0; i < more.length; i += 2) {
            params.put(more[i], more[i + 1]);
        }
        String id = stripe.chargeElsewhere(cents, params);
        clock.advance(Duration.ofMinutes(2));
        return id;
    }

    /** Sends the fields, which may be written with single quotes, under a new key. */
    Response post(String path, String fields, Object... values) {
        return desk.key(UUID.randomUUID().toString()).post(path, AbstractControlsTest.json("{" + fields + "}", values));
    }

    /** Each refund that Stripe has paid, as its charge and its cents. */
    List<String> refundsAtStripe() {
        return refunds().stream()
                .filter(FakeObject::succeeded)
                .map(refund -> refund.intentId() + " " + refund.amount())
                .toList();
    }
}
