package dev.paymentagent.deployment;

import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.TestService;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Settings for a launched jar, with a caller named shop who pays through a fake Stripe. */
final class JarSettings {

    static final Duration TIMEOUT = Duration.ofSeconds(90);

    private JarSettings() {}

    static String[] onStripe(FakeStripe stripe, String... more) {
        return TestService.all(payer("shop", 9_000_000), more, new String[] {
            "payments.provider=stripe",
            "payments.stripe.api-key=" + FakeStripe.API_KEY,
            "payments.stripe.base-url=" + stripe.url(),
            "payments.reconciler.first-delay=200ms"
        });
    }

    static String[] payer(String name, int dollarsPerDay) {
        String prefix = "payments.callers." + name;
        return TestService.all(TestService.caller(name, "client"), new String[] {
            prefix + ".customer=cus_" + name,
            prefix + ".payment-method=pm_1",
            prefix + ".limits.USD.per-day=" + dollarsPerDay
        });
    }

    static Client shop(JarProcess replica) {
        return replica.client().as("shop-key");
    }

    static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}
