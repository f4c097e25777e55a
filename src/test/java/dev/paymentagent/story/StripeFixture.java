package dev.paymentagent.story;

import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.TestService;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Settings for a service on a {@link FakeStripe}, with a client "shop" and an approver and operator "boss". */
final class StripeFixture {

    private StripeFixture() {}

    static String[] settings(FakeStripe stripe) {
        return TestService.all(
                TestService.caller("shop", "client"), TestService.caller("boss", "approver,operator"), new String[] {
                    "payments.provider=stripe",
                    "payments.stripe.base-url=" + stripe.url(),
                    "payments.stripe.api-key=" + FakeStripe.API_KEY,
                    "payments.stripe.webhook-secret=" + FakeStripe.WEBHOOK_SECRET,
                    "payments.callers.shop.customer=cus_shop",
                    "payments.callers.shop.payment-method=pm_shop"
                });
    }

    /** Runs the packaged jar's command on a data folder that no service is using. */
    static JarProcess.Finished reconcile(FakeStripe stripe, Path data, String... options) {
        String[] settings =
                Stream.of(settings(stripe)).map(setting -> "--" + setting).toArray(String[]::new);
        return JarProcess.run(
                TestService.all(new String[] {"reconcile", "--payments.data-dir=" + data}, settings, options));
    }
}
