package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;

import com.stripe.Stripe;
import com.stripe.StripeClient;
import com.stripe.exception.StripeException;
import com.stripe.model.Account;
import com.stripe.model.HasId;
import com.stripe.model.Mandate;
import com.stripe.model.PaymentIntent;
import com.stripe.model.PaymentMethod;
import com.stripe.model.Refund;
import com.stripe.model.StripeCollection;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import com.stripe.param.PaymentIntentListParams;
import com.stripe.param.RefundCreateParams;
import com.stripe.param.RefundListParams;
import com.stripe.service.V1Services;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.support.http.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every request that we send to Stripe. docs/stripe.md gives the evidence for each parameter. */
final class StripeApi {

    /** The metadata key for our id. It is distinctive because other software may share the account. */
    static final String OUR_ID = "payment_agent_id";

    private static final long PAGE_SIZE = 100;
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(30);
    /** Covers a whole attempt, and a clock that differs from Stripe's. */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(2);

    static {
        // The SDK has only this JVM-wide switch.
        Stripe.enableTelemetry = false;
    }

    private final StripeSender sender;
    private final V1Services stripe;

    StripeApi(StripeSettings settings) {
        this.sender = new StripeSender(settings);
        this.stripe = new StripeClient(new LiveStripeResponseGetter(new StripeTransport())).v1();
    }

    /** @param step names the idempotency key, which Stripe ties to one set of parameters */
    PaymentIntent create(Movement charge, String methodType, String step, Deadline deadline) throws StripeException {
        var params = PaymentIntentCreateParams.builder()
                .setAmount(StripeAmounts.toWire(charge.money()))
                .setCurrency(StripeAmounts.currencyOnWire(charge.money()))
                .setCustomer(charge.payer().customer())
                .setPaymentMethod(charge.payer().paymentMethod())
                .addPaymentMethodType(methodType)
                .putAllMetadata(metadata(charge));
        if (charge.destination() != null) {
            params.setTransferData(PaymentIntentCreateParams.TransferData.builder()
                    .setDestination(charge.destination())
                    .build());
        }
        return sender.send(
                deadline, options -> stripe.paymentIntents().create(params.build(), keyed(options, charge, step)));
    }

    /** Off-session, Stripe turns a challenge for the cardholder into a decline. */
    PaymentIntent confirm(Movement charge, Deadline deadline) throws StripeException {
        var params = PaymentIntentConfirmParams.builder()
                .setPaymentMethod(charge.payer().paymentMethod())
                .setOffSession(true)
                .setMandate(charge.payer().mandate())
                .build();
        return sender.send(
                deadline,
                options -> stripe.paymentIntents()
                        .confirm(charge.providerId(), params, keyed(options, charge, "confirm")));
    }

    /** Has no key of ours: cancelling twice is harmless, and a key would replay one failure for a day. */
    PaymentIntent cancel(Movement charge, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.paymentIntents().cancel(charge.providerId(), options.build()));
    }

    PaymentIntent intent(Movement charge, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.paymentIntents().retrieve(charge.providerId(), options.build()));
    }

    /** Finds an intent whose id never reached us, among those that its customer got at about that time. */
    Optional<PaymentIntent> findIntent(Movement charge, Instant createdAt, Deadline deadline) throws StripeException {
        var params = intentsCreated(
                        createdAt.minus(CLOCK_SLACK).getEpochSecond(),
                        createdAt.plus(CLOCK_SLACK).getEpochSecond())
                .setCustomer(charge.payer().customer());
        return all(after -> intentPage(params, after, deadline)).stream()
                .filter(found -> charge.id().equals(found.getMetadata().get(OUR_ID)))
                .findFirst();
    }

    Refund refund(Movement refund, Deadline deadline) throws StripeException {
        var params = RefundCreateParams.builder()
                .setPaymentIntent(refund.chargeProviderId())
                .setAmount(StripeAmounts.toWire(refund.money()))
                .putAllMetadata(metadata(refund));
        if (refund.destination() != null) {
            params.setReverseTransfer(true);
        }
        return sender.send(
                deadline, options -> stripe.refunds().create(params.build(), keyed(options, refund, "refund")));
    }

    /** Uses the list when the id is unknown, because unlike search it does not lag. */
    Optional<Refund> findRefund(Movement refund, Deadline deadline) throws StripeException {
        if (refund.providerId() != null) {
            return Optional.of(
                    sender.send(deadline, options -> stripe.refunds().retrieve(refund.providerId(), options.build())));
        }
        var params = RefundListParams.builder().setPaymentIntent(requireNonNull(refund.chargeProviderId()));
        return all(after -> refundPage(params, after, deadline)).stream()
                .filter(found -> refund.id().equals(found.getMetadata().get(OUR_ID)))
                .findFirst();
    }

    List<PaymentIntent> intents(long fromSecond, long toSecond) throws StripeException {
        var params = intentsCreated(fromSecond, toSecond);
        return all(after -> intentPage(params, after, Deadline.after(PAGE_TIMEOUT)));
    }

    List<Refund> refunds(long fromSecond, long toSecond) throws StripeException {
        var params = RefundListParams.builder()
                .setCreated(RefundListParams.Created.builder()
                        .setGte(fromSecond)
                        .setLt(toSecond)
                        .build());
        return all(after -> refundPage(params, after, Deadline.after(PAGE_TIMEOUT)));
    }

    /** The smallest read that proves the key, and needs no permission that paying does not. */
    StripeCollection<PaymentIntent> newestIntent(Deadline deadline) throws StripeException {
        var params = PaymentIntentListParams.builder().setLimit(1L).build();
        return sender.send(deadline, options -> stripe.paymentIntents().list(params, options.build()));
    }

    PaymentMethod paymentMethod(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.paymentMethods().retrieve(id, options.build()));
    }

    Mandate mandate(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.mandates().retrieve(id, options.build()));
    }

    Account account(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.accounts().retrieve(id, options.build()));
    }

    private static PaymentIntentListParams.Builder intentsCreated(long fromSecond, long toSecond) {
        return PaymentIntentListParams.builder()
                .setCreated(PaymentIntentListParams.Created.builder()
                        .setGte(fromSecond)
                        .setLt(toSecond)
                        .build());
    }

    private StripeCollection<PaymentIntent> intentPage(
            PaymentIntentListParams.Builder params, @Nullable String after, Deadline deadline) throws StripeException {
        params.setLimit(PAGE_SIZE).setStartingAfter(after);
        return sender.send(deadline, options -> stripe.paymentIntents().list(params.build(), options.build()));
    }

    private StripeCollection<Refund> refundPage(
            RefundListParams.Builder params, @Nullable String after, Deadline deadline) throws StripeException {
        params.setLimit(PAGE_SIZE).setStartingAfter(after);
        return sender.send(deadline, options -> stripe.refunds().list(params.build(), options.build()));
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

    private static RequestOptions keyed(RequestOptions.RequestOptionsBuilder options, Movement movement, String step) {
        return options.setIdempotencyKey(movement.id() + ":" + step).build();
    }
}
