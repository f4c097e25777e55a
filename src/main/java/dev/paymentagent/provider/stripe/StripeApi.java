package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;

import com.stripe.Stripe;
import com.stripe.StripeClient;
import com.stripe.exception.StripeException;
import com.stripe.model.Account;
import com.stripe.model.BalanceTransaction;
import com.stripe.model.Charge;
import com.stripe.model.Customer;
import com.stripe.model.Dispute;
import com.stripe.model.HasId;
import com.stripe.model.Mandate;
import com.stripe.model.PaymentIntent;
import com.stripe.model.PaymentMethod;
import com.stripe.model.Refund;
import com.stripe.model.StripeCollection;
import com.stripe.model.StripeSearchResult;
import com.stripe.model.checkout.Session;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.param.ChargeListParams;
import com.stripe.param.ChargeSearchParams;
import com.stripe.param.CustomerListParams;
import com.stripe.param.CustomerSearchParams;
import com.stripe.param.DisputeListParams;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import com.stripe.param.PaymentIntentCreateParams.TransferData;
import com.stripe.param.PaymentIntentListParams;
import com.stripe.param.RefundCreateParams;
import com.stripe.param.RefundListParams;
import com.stripe.param.checkout.SessionListParams;
import com.stripe.service.V1Services;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.remote.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every request that we send to Stripe. docs/stripe.md gives the evidence for each parameter. */
final class StripeApi {

    /** The metadata key for our id. It is distinctive because other software may share the account. */
    static final String OUR_ID = "payment_agent_id";

    private static final long PAGE_SIZE = 100;
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(30);
    /** How far before a time to search. It allows for clock differences. */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(2);

    static {
        // The SDK has only this JVM-wide switch.
        Stripe.enableTelemetry = false;
    }

    /** A list of a whole period takes at most a fifth of Stripe's lowest limit, which is 25 requests a second. */
    private final RequestPacer bulkPacer = new RequestPacer(5);

    private final StripeSender sender;
    private final V1Services stripe;

    StripeApi(StripeSettings settings) {
        this.sender = new StripeSender(settings);
        this.stripe = new StripeClient(new LiveStripeResponseGetter(new StripeTransport())).v1();
    }

    /** Each method type has its own idempotency key, because Stripe refuses a key that returns with other parameters. */
    PaymentIntent create(Movement charge, String methodType, Deadline deadline) throws StripeException {
        var params = PaymentIntentCreateParams.builder()
                .setAmount(StripeAmounts.toWire(charge.money()))
                .setCurrency(StripeAmounts.currencyOnWire(charge.money()))
                .setCustomer(charge.payer().customer())
                .setPaymentMethod(charge.payer().paymentMethod())
                .addPaymentMethodType(methodType)
                .setDescription(charge.description())
                .setOnBehalfOf(charge.onBehalfOf())
                .putAllMetadata(metadata(charge));
        if (charge.destination() != null) {
            params.setTransferData(
                    TransferData.builder().setDestination(charge.destination()).build());
        }
        if (charge.applicationFee() != null) {
            params.setApplicationFeeAmount(StripeAmounts.feeToWire(charge.applicationFee()));
        }
        String key =
                charge.generationId() + (methodType.equals(IntentCreator.CARD) ? ":create" : ":create:" + methodType);
        return sender.send(deadline, key, options -> stripe.paymentIntents().create(params.build(), options));
    }

    /** Confirms off-session, so that Stripe declines a payment that would need the cardholder to authenticate. */
    PaymentIntent confirm(Movement charge, Deadline deadline) throws StripeException {
        var params = PaymentIntentConfirmParams.builder()
                .setPaymentMethod(charge.payer().paymentMethod())
                .setOffSession(true)
                .setMandate(charge.payer().mandate())
                .build();
        String key = charge.generationId() + ":confirm";
        return sender.send(
                deadline, key, options -> stripe.paymentIntents().confirm(charge.providerId(), params, options));
    }

    /** Sets no idempotency key. Cancelling twice is harmless, and with a key Stripe would replay a failure for a day. */
    PaymentIntent cancel(Movement charge, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.paymentIntents().cancel(charge.providerId(), options));
    }

    PaymentIntent intent(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.paymentIntents().retrieve(id, options));
    }

    Charge charge(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.charges().retrieve(id, options));
    }

    /** Finds an intent whose id we never received, among the customer's intents since then. One that Stripe held is made days later. */
    Optional<PaymentIntent> findIntent(Movement charge, Instant createdAt, Deadline deadline) throws StripeException {
        var params = intentsCreated(createdAt.minus(CLOCK_SLACK).getEpochSecond(), null)
                .setCustomer(charge.payer().customer());
        return allPages(intentPage(params), () -> deadline).stream()
                .filter(found -> charge.id().equals(found.getMetadata().get(OUR_ID)))
                .findFirst();
    }

    Refund refund(Movement refund, Deadline deadline) throws StripeException {
        var params = RefundCreateParams.builder()
                .setAmount(StripeAmounts.toWire(refund.money()))
                .putAllMetadata(metadata(refund));
        String paid = requireNonNull(refund.chargeProviderId());
        if (isChargeId(paid)) {
            params.setCharge(paid);
        } else {
            params.setPaymentIntent(paid);
        }
        if (refund.options().reason() != null) {
            params.setReason(
                    RefundCreateParams.Reason.valueOf(refund.options().reason().name()));
        }
        if (refund.destination() != null) {
            params.setReverseTransfer(true);
        }
        if (refund.applicationFee() != null) {
            // The reversal takes the whole amount from the payee, who only received it less the fee.
            params.setRefundApplicationFee(true);
        }
        if (refund.description() != null) {
            // Stripe takes no description for a refund.
            params.putMetadata("memo", refund.description());
        }
        String key = refund.id() + ":refund";
        return sender.send(deadline, key, options -> stripe.refunds().create(params.build(), options));
    }

    /** If the refund's id is unknown, this lists the charge's refunds. Stripe's search could miss a recent one. */
    Optional<Refund> findRefund(Movement refund, Deadline deadline) throws StripeException {
        String id = refund.providerId();
        if (id != null) {
            return Optional.of(sender.send(deadline, options -> stripe.refunds().retrieve(id, options)));
        }
        return refundsOf(requireNonNull(refund.chargeProviderId()), deadline).stream()
                .filter(found -> refund.id().equals(found.getMetadata().get(OUR_ID)))
                .findFirst();
    }

    List<Refund> refundsOf(String id, Deadline deadline) throws StripeException {
        var params = RefundListParams.builder();
        return allPages(
                refundPage(isChargeId(id) ? params.setCharge(id) : params.setPaymentIntent(id)), () -> deadline);
    }

    List<Dispute> disputesOf(String id, Deadline deadline) throws StripeException {
        var params = DisputeListParams.builder();
        return allPages(
                disputePage(isChargeId(id) ? params.setCharge(id) : params.setPaymentIntent(id)), () -> deadline);
    }

    List<Dispute> disputes(long fromSecond, long toSecond) throws StripeException {
        var created = DisputeListParams.Created.builder().setGte(fromSecond).setLt(toSecond);
        return allPages(disputePage(DisputeListParams.builder().setCreated(created.build())), this::nextBulkPage);
    }

    List<PaymentIntent> intents(long fromSecond, long toSecond) throws StripeException {
        return allPages(intentPage(intentsCreated(fromSecond, toSecond)), this::nextBulkPage);
    }

    List<Refund> refunds(long fromSecond, long toSecond) throws StripeException {
        var created = RefundListParams.Created.builder().setGte(fromSecond).setLt(toSecond);
        var params = RefundListParams.builder().setCreated(created.build());
        return allPages(refundPage(params), this::nextBulkPage);
    }

    /** The smallest read that tests the key and needs no more permission than paying does. */
    StripeCollection<PaymentIntent> newestIntent(Deadline deadline) throws StripeException {
        var params = PaymentIntentListParams.builder().setLimit(1L).build();
        return sender.send(deadline, options -> stripe.paymentIntents().list(params, options));
    }

    Customer customer(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.customers().retrieve(id, options));
    }

    /** This list is up to date, but matches only the same letter case. */
    List<Customer> customersWith(String email, Deadline deadline) throws StripeException {
        var params =
                CustomerListParams.builder().setEmail(email).setLimit(PAGE_SIZE).build();
        return sender.send(deadline, options -> stripe.customers().list(params, options))
                .getData();
    }

    /** A search ignores letter case. It lags, and also matches longer addresses. */
    List<Customer> searchCustomers(String email, Deadline deadline) throws StripeException {
        var params = CustomerSearchParams.builder()
                .setQuery("email:" + quoted(email))
                .setLimit(PAGE_SIZE)
                .build();
        return sender.send(deadline, options -> stripe.customers().search(params, options))
                .getData();
    }

    StripeCollection<Charge> newestCharges(String customer, Deadline deadline) throws StripeException {
        var params = ChargeListParams.builder()
                .setCustomer(customer)
                .setLimit(PAGE_SIZE)
                .build();
        return sender.send(deadline, options -> stripe.charges().list(params, options));
    }

    StripeSearchResult<Charge> searchCharges(String key, String value, Deadline deadline) throws StripeException {
        var params = ChargeSearchParams.builder()
                .setQuery("metadata[" + quoted(key) + "]:" + quoted(value))
                .setLimit(PAGE_SIZE)
                .build();
        return sender.send(deadline, options -> stripe.charges().search(params, options));
    }

    StripeCollection<Session> sessionsOf(String email, Deadline deadline) throws StripeException {
        var details =
                SessionListParams.CustomerDetails.builder().setEmail(email).build();
        var params = SessionListParams.builder()
                .setCustomerDetails(details)
                .setLimit(PAGE_SIZE)
                .build();
        return sender.send(deadline, options -> stripe.checkout().sessions().list(params, options));
    }

    Optional<Session> sessionOf(String intentId, Deadline deadline) throws StripeException {
        var params = SessionListParams.builder().setPaymentIntent(intentId).build();
        return sender.send(deadline, options -> stripe.checkout().sessions().list(params, options)).getData().stream()
                .filter(session -> intentId.equals(session.getPaymentIntent()))
                .findFirst();
    }

    /** A payment is known by its intent's id. One that was made with no intent has only its Charge's. */
    static boolean isChargeId(String id) {
        return id.matches("(ch|py)_.+");
    }

    private static String quoted(String text) {
        return '"' + text.replaceAll("[\"\\\\]", "\\\\$0") + '"';
    }

    BalanceTransaction balanceTransaction(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.balanceTransactions().retrieve(id, options));
    }

    PaymentMethod paymentMethod(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.paymentMethods().retrieve(id, options));
    }

    Mandate mandate(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.mandates().retrieve(id, options));
    }

    Account account(String id, Deadline deadline) throws StripeException {
        return sender.send(deadline, options -> stripe.accounts().retrieve(id, options));
    }

    private static PaymentIntentListParams.Builder intentsCreated(long fromSecond, @Nullable Long toSecond) {
        var created =
                PaymentIntentListParams.Created.builder().setGte(fromSecond).setLt(toSecond);
        return PaymentIntentListParams.builder().setCreated(created.build());
    }

    private interface PageRequest<T extends HasId> {
        StripeCollection<T> send(@Nullable String afterId, RequestOptions options) throws StripeException;
    }

    private PageRequest<PaymentIntent> intentPage(PaymentIntentListParams.Builder params) {
        params.setLimit(PAGE_SIZE);
        return (afterId, options) ->
                stripe.paymentIntents().list(params.setStartingAfter(afterId).build(), options);
    }

    private PageRequest<Refund> refundPage(RefundListParams.Builder params) {
        params.setLimit(PAGE_SIZE);
        return (afterId, options) ->
                stripe.refunds().list(params.setStartingAfter(afterId).build(), options);
    }

    private PageRequest<Dispute> disputePage(DisputeListParams.Builder params) {
        params.setLimit(PAGE_SIZE);
        return (afterId, options) ->
                stripe.disputes().list(params.setStartingAfter(afterId).build(), options);
    }

    /** Waits for the next page's turn, and returns its deadline. */
    private Deadline nextBulkPage() {
        bulkPacer.awaitTurn(Deadline.after(PAGE_TIMEOUT), Duration.ZERO);
        return Deadline.after(PAGE_TIMEOUT);
    }

    /** The SDK's own paging would bypass the deadline and the pacer. */
    private <T extends HasId> List<T> allPages(PageRequest<T> request, Supplier<Deadline> pageDeadline)
            throws StripeException {
        Map<String, T> found = new LinkedHashMap<>();
        String lastId = null;
        while (true) {
            String afterId = lastId;
            StripeCollection<T> page = sender.send(pageDeadline.get(), options -> request.send(afterId, options));
            int before = found.size();
            for (T item : page.getData()) {
                lastId = item.getId();
                found.put(lastId, item);
            }
            if (!page.getHasMore()) {
                return List.copyOf(found.values());
            }
            if (found.size() == before) {
                throw new IllegalStateException("Stripe reported more pages but sent no new items");
            }
        }
    }

    private static Map<String, String> metadata(Movement movement) {
        Map<String, String> metadata = new TreeMap<>(movement.options().metadata());
        metadata.putAll(movement.tags());
        metadata.put(OUR_ID, movement.id());
        return metadata;
    }
}
