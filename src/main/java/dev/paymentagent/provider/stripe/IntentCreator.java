package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.StripeException;
import com.stripe.model.PaymentIntent;
import com.stripe.model.StripeError;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.remote.Deadline;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.util.ConcurrentLruCache;

/**
 * Creates a PaymentIntent, which must name the type of its payment method. Looking the type up first would add a
 * request to every payment, so an unstated type is assumed to be a card and is looked up only if Stripe objects.
 */
final class IntentCreator {

    static final String CARD = "card";

    private static final int MAX_REMEMBERED = 10_000;

    private final StripeApi api;
    /** The type to try for each payment method. */
    private final ConcurrentLruCache<String, AtomicReference<String>> types =
            new ConcurrentLruCache<>(MAX_REMEMBERED, method -> new AtomicReference<>(CARD));

    IntentCreator(StripeApi api) {
        this.api = api;
    }

    PaymentIntent create(Movement charge, Deadline deadline) throws StripeException {
        Payer payer = charge.payer();
        if (payer.paymentMethodType() != null) {
            return api.create(charge, payer.paymentMethodType(), deadline);
        }
        AtomicReference<String> remembered = types.get(payer.paymentMethod());
        String tried = requireNonNull(remembered.get());
        try {
            return api.create(charge, tried, deadline);
        } catch (StripeException refusal) {
            String actual = mayBeWrongType(refusal) ? typeOf(payer, deadline).orElse(tried) : tried;
            if (actual.equals(tried)) {
                throw refusal;
            }
            remembered.set(actual);
            return api.create(charge, actual, deadline);
        }
    }

    private static boolean mayBeWrongType(StripeException refusal) {
        StripeError error = refusal.getStripeError();
        return error != null
                && refusal.getStatusCode() == 400
                && (error.getParam() == null || error.getParam().startsWith("payment_method"))
                && (error.getCode() == null || error.getCode().contains("payment_method"));
    }

    /** Returns nothing if the type cannot be read, as with a restricted key. The first error is then reported. */
    private Optional<String> typeOf(Payer payer, Deadline deadline) throws StripeException {
        try {
            return Optional.ofNullable(
                    api.paymentMethod(payer.paymentMethod(), deadline).getType());
        } catch (StripeException failure) {
            if (Set.of(400, 403, 404).contains(requireNonNullElse(failure.getStatusCode(), 0))) {
                return Optional.empty();
            }
            throw failure;
        }
    }
}
