package dev.paymentagent.stripe;

import static java.util.Objects.requireNonNull;

import com.stripe.Stripe;
import com.stripe.StripeClient;
import com.stripe.exception.StripeException;
import com.stripe.model.HasId;
import com.stripe.model.PaymentIntent;
import com.stripe.model.Refund;
import com.stripe.model.StripeCollection;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import com.stripe.param.PaymentIntentCreateParams.AutomaticPaymentMethods;
import com.stripe.param.PaymentIntentListParams;
import com.stripe.param.RefundCreateParams;
import com.stripe.param.RefundListParams;
import com.stripe.service.V1Services;
import dev.paymentagent.http.Deadline;
import dev.paymentagent.payment.Movement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every request that we send to Stripe. */
final class StripeApi {

    /** The metadata key for our id. It is distinctive because other software may share the account. */
    static final String OUR_ID = "payment_agent_id";

    private static final long PAGE_SIZE = 100;
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(30);

    static {
        // The SDK has only this JVM-wide switch.
        Stripe.enableTelemetry = false;
    }

    private final StripeSettings settings;
    private final V1Services stripe;

    StripeApi(StripeSettings settings) {
        this.settings = settings;
        this.stripe = new StripeClient(new LiveStripeResponseGetter(new StripeTransport())).v1();
    }

    PaymentIntent create(Movement charge, Deadline deadline) throws StripeException {
        var params = PaymentIntentCreateParams.builder()
                .setAmount(StripeAmounts.toWire(charge.money()))
                .setCurrency(StripeAmounts.currencyOnWire(charge.money()))
                .setCustomer(charge.payer().customer())
                .setPaymentMethod(charge.payer().paymentMethod())
                // Nobody is there to follow a redirect.
                .setAutomaticPaymentMethods(AutomaticPaymentMethods.builder()
                        .setEnabled(true)
                        .setAllowRedirects(AutomaticPaymentMethods.AllowRedirects.NEVER)
                        .build())
                .putAllMetadata(metadata(charge));
        if (charge.destination() != null) {
            params.setTransferData(PaymentIntentCreateParams.TransferData.builder()
                    .setDestination(charge.destination())
                    .build());
        }
        return stripe.paymentIntents().create(params.build(), once(charge, "create", deadline));
    }

    PaymentIntent confirm(Movement charge, Deadline deadline) throws StripeException {
        var params = PaymentIntentConfirmParams.builder()
                .setPaymentMethod(charge.payer().paymentMethod())
                .setOffSession(true)
                .setErrorOnRequiresAction(true);
        return stripe.paymentIntents().confirm(charge.providerId(), params.build(), once(charge, "confirm", deadline));
    }

    /** Has no key of ours: cancelling twice is harmless, and a key would replay one failure for a day. */
    PaymentIntent cancel(Movement charge, Deadline deadline) throws StripeException {
        return stripe.paymentIntents()
                .cancel(charge.providerId(), options(deadline).build());
    }

    PaymentIntent intent(Movement charge, Deadline deadline) throws StripeException {
        return stripe.paymentIntents()
                .retrieve(charge.providerId(), options(deadline).build());
    }

    Refund refund(Movement refund, Deadline deadline) throws StripeException {
        var params = RefundCreateParams.builder()
                .setPaymentIntent(refund.chargeProviderId())
                .setAmount(StripeAmounts.toWire(refund.money()))
                .putAllMetadata(metadata(refund));
        if (refund.destination() != null) {
            params.setReverseTransfer(true);
        }
        return stripe.refunds().create(params.build(), once(refund, "refund", deadline));
    }

    /** Uses the list when the id is unknown, because unlike search it does not lag. */
    Optional<Refund> findRefund(Movement refund, Deadline deadline) throws StripeException {
        if (refund.providerId() != null) {
            return Optional.of(stripe.refunds()
                    .retrieve(refund.providerId(), options(deadline).build()));
        }
        var params = RefundListParams.builder()
                .setPaymentIntent(requireNonNull(refund.chargeProviderId()))
                .setLimit(PAGE_SIZE);
        return all(after -> stripe.refunds()
                        .list(
                                params.setStartingAfter(after).build(),
                                options(deadline).build()))
                .stream()
                .filter(found -> refund.id().equals(found.getMetadata().get(OUR_ID)))
                .findFirst();
    }

    List<PaymentIntent> intents(long fromSecond, long toSecond) throws StripeException {
        var params = PaymentIntentListParams.builder()
                .setCreated(PaymentIntentListParams.Created.builder()
                        .setGte(fromSecond)
                        .setLt(toSecond)
                        .build())
                .setLimit(PAGE_SIZE);
        return all(after ->
                stripe.paymentIntents().list(params.setStartingAfter(after).build(), pageOptions()));
    }

    List<Refund> refunds(long fromSecond, long toSecond) throws StripeException {
        var params = RefundListParams.builder()
                .setCreated(RefundListParams.Created.builder()
                        .setGte(fromSecond)
                        .setLt(toSecond)
                        .build())
                .setLimit(PAGE_SIZE);
        return all(after -> stripe.refunds().list(params.setStartingAfter(after).build(), pageOptions()));
    }

    private interface Pages<T extends HasId> {
        StripeCollection<T> after(@Nullable String id) throws StripeException;
    }

    private static <T extends HasId> List<T> all(Pages<T> pages) throws StripeException {
        Map<String, T> found = new LinkedHashMap<>();
        String last = null;
        while (true) {
            StripeCollection<T> page = pages.after(last);
            int before = found.size();
            for (T item : page.getData()) {
                last = item.getId();
                found.put(last, item);
            }
            if (!page.getHasMore()) {
                return List.copyOf(found.values());
            }
            if (found.size() == before) {
                throw new IllegalStateException("Stripe promised more of a list and sent nothing new");
            }
        }
    }

    private static Map<String, String> metadata(Movement movement) {
        Map<String, String> metadata = new TreeMap<>(movement.tags());
        metadata.put(OUR_ID, movement.id());
        return metadata;
    }

    private RequestOptions once(Movement movement, String step, Deadline deadline) {
        return options(deadline).setIdempotencyKey(movement.id() + ":" + step).build();
    }

    private RequestOptions pageOptions() {
        return options(Deadline.after(PAGE_TIMEOUT)).build();
    }

    private RequestOptions.RequestOptionsBuilder options(Deadline deadline) {
        return RequestOptions.builder()
                .setApiKey(settings.apiKey())
                .setBaseUrl(settings.baseUrl())
                .setMaxNetworkRetries(0)
                .setReadTimeout(Math.toIntExact(deadline.left().toMillis()));
    }
}
