package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;

import com.stripe.model.PaymentIntent;
import com.stripe.net.ApiResource;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;

/** Makes Stripe's SDK read and write a payment in memory. Its first call takes most of a second. */
public final class StripeWarmUp {
    private StripeWarmUp() {}

    public static void run() {
        requireNonNull(ApiResource.GSON.fromJson("{\"object\": \"payment_intent\"}", PaymentIntent.class));
        PaymentIntentCreateParams.builder().build().toMap();
        PaymentIntentConfirmParams.builder().build().toMap();
    }
}
