package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.stripe.exception.StripeException;
import com.stripe.model.Charge;
import com.stripe.model.PaymentIntent;
import com.stripe.model.StripeCollection;
import com.stripe.model.StripeSearchResult;
import com.stripe.model.checkout.Session;
import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.remote.Deadline;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Finds customers and their charges for one request. Stripe does the searching, so the size of the account does not matter. */
final class StripeShop {

    /** Each costs two more requests. */
    private static final int MAX_GUEST_ORDERS = 20;

    private final StripeApi api;
    private final String orderKey;
    private final Deadline deadline;
    private final Map<String, Optional<String>> names = new HashMap<>();
    private boolean more;

    StripeShop(StripeApi api, String orderKey, Deadline deadline) {
        this.api = api;
        this.orderKey = orderKey;
        this.deadline = deadline;
    }

    Optional<Customer> customer(String id) {
        return StripeReads.unless(Set.of(404), () -> Optional.of(api.customer(id, deadline)))
                .filter(found -> !Boolean.TRUE.equals(found.getDeleted()))
                .map(StripeShop::customerOf);
    }

    /** The lists find a customer who is too new for the search, and the search finds one whose address is in other letters. */
    List<Customer> customersWith(String email) throws StripeException {
        List<com.stripe.model.Customer> found = new ArrayList<>(api.searchCustomers(email, deadline));
        for (String spelling : spellingsOf(email)) {
            found.addAll(api.customersWith(spelling, deadline));
        }
        Map<String, Customer> byId = new TreeMap<>();
        found.stream()
                .filter(one -> Customer.sameAddress(email, one.getEmail()))
                .forEach(one -> byId.put(one.getId(), customerOf(one)));
        return List.copyOf(byId.values());
    }

    ProviderCharge.Matches charges(ProviderCharge.Search search) throws StripeException {
        List<ProviderCharge> found = new ArrayList<>();
        for (String customer : search.customers()) {
            found.addAll(chargesOf(customer));
        }
        if (search.guestEmail() != null) {
            found.addAll(chargesOfGuest(search.guestEmail()));
        }
        // Only a search finds an order that is older than those lists, or a guest who did not pay through Checkout.
        if (search.order() != null && (more || search.customers().isEmpty() || search.guestEmail() != null)) {
            more = false;
            found.addAll(chargesOfOrder(search.order()));
        }
        return new ProviderCharge.Matches(found, more);
    }

    /** A key that may only pay and refund can read no Charge, customer or Checkout Session. It gets what the intent has. */
    Optional<ProviderCharge> describe(String id) throws StripeException {
        Charge named = StripeApi.isChargeId(id) ? api.charge(id, deadline) : null;
        if (named != null && named.getPaymentIntent() == null) {
            return isTransfer(named)
                    ? Optional.empty()
                    : Optional.of(describe(StripeObjects.entry(named), named, null));
        }
        PaymentIntent intent = api.intent(named == null ? id : named.getPaymentIntent(), deadline);
        Session session = intent.getCustomer() != null
                ? null
                : ifPermitted(() -> api.sessionOf(intent.getId(), deadline)).orElse(null);
        return Optional.of(describe(intent, session));
    }

    private ProviderCharge describe(PaymentIntent intent, @Nullable Session session) {
        ProviderEntry entry = StripeObjects.entry(intent);
        String latest = intent.getLatestCharge();
        ProviderCharge charge = Optional.ofNullable(latest)
                .flatMap(id -> ifPermitted(() -> Optional.of(api.charge(id, deadline))))
                .map(read -> describe(entry, read, session))
                .orElseGet(() -> ProviderCharge.of(entry));
        return new ProviderCharge(
                charge.entry(),
                charge.refundable(),
                firstOf(charge.description(), intent.getDescription()),
                firstOf(
                        charge.order(),
                        orderIn(intent.getMetadata()),
                        session == null ? null : orderIn(session.getMetadata())));
    }

    private ProviderCharge describe(ProviderEntry entry, Charge charge, @Nullable Session session) {
        return new ProviderCharge(
                entry.paidBy(payerOf(charge, session)),
                refundable(entry, charge),
                charge.getDescription(),
                orderIn(charge.getMetadata()));
    }

    /** A customer that Stripe does not know has no charges. */
    private List<ProviderCharge> chargesOf(String customer) throws StripeException {
        try {
            StripeCollection<Charge> page = api.newestCharges(customer, deadline);
            more |= Boolean.TRUE.equals(page.getHasMore());
            return paid(page.getData());
        } catch (StripeException refused) {
            if ("resource_missing".equals(refused.getCode())) {
                return List.of();
            }
            throw refused;
        }
    }

    private List<ProviderCharge> chargesOfGuest(String email) throws StripeException {
        Map<String, Session> byIntent = new HashMap<>();
        for (String spelling : spellingsOf(email)) {
            StripeCollection<Session> page = api.sessionsOf(spelling, deadline);
            more |= Boolean.TRUE.equals(page.getHasMore());
            page.getData().stream()
                    .filter(session -> session.getCustomer() == null && session.getPaymentIntent() != null)
                    .filter(session -> session.getCustomerDetails() != null
                            && Customer.sameAddress(
                                    email, session.getCustomerDetails().getEmail()))
                    .forEach(session -> byIntent.put(session.getPaymentIntent(), session));
        }
        more |= byIntent.size() > MAX_GUEST_ORDERS;
        return byIntent.values().stream()
                .sorted(Comparator.comparing(Session::getCreated, Comparator.nullsLast(Comparator.reverseOrder())))
                .limit(MAX_GUEST_ORDERS)
                .map(session ->
                        describe(StripeReads.whole(() -> api.intent(session.getPaymentIntent(), deadline)), session))
                .toList();
    }

    /** A shop may store its order numbers with their sign, or without. */
    private List<ProviderCharge> chargesOfOrder(String order) throws StripeException {
        StripeSearchResult<Charge> page = api.searchCharges(orderKey, order, deadline);
        if (page.getData().isEmpty() && !order.equals("#")) {
            page = api.searchCharges(orderKey, order.startsWith("#") ? order.substring(1) : "#" + order, deadline);
        }
        more |= Boolean.TRUE.equals(page.getHasMore());
        return paid(page.getData());
    }

    private List<ProviderCharge> paid(List<Charge> charges) {
        return charges.stream()
                .filter(charge ->
                        !isTransfer(charge) && StripeObjects.entry(charge).state() == ProviderAnswer.Kind.PAID)
                .map(charge -> describe(StripeObjects.entry(charge), charge, null))
                .toList();
    }

    /** A Charge's own total is wrong after a partial capture under an old API version, and leaves disputes out. */
    private Money refundable(ProviderEntry entry, Charge charge) {
        Money captured = entry.money();
        BigDecimal refunded = StripeAmounts.fromWire(
                        requireNonNullElse(charge.getAmountRefunded(), 0L), charge.getCurrency())
                .amount();
        if (refunded.signum() > 0 && StripeAmounts.toWire(captured) < charge.getAmount()) {
            refunded = StripeReads.refundsOf(api, entry.providerId(), deadline).stream()
                    .filter(ProviderEntry::movesMoney)
                    .map(refund -> refund.money().amount())
                    .reduce(BigDecimal.ZERO, BigDecimal::add);
        }
        BigDecimal withdrawn = !Boolean.TRUE.equals(charge.getDisputed())
                ? BigDecimal.ZERO
                : StripeReads.disputes(() -> api.disputesOf(entry.providerId(), deadline))
                        .map(disputes -> disputes.stream()
                                .map(ProviderDispute::withdrawn)
                                .reduce(BigDecimal.ZERO, BigDecimal::add))
                        .orElse(captured.amount());
        return new Money(
                captured.amount().subtract(refunded).subtract(withdrawn).max(BigDecimal.ZERO), captured.currency());
    }

    private Payer payerOf(Charge charge, @Nullable Session session) {
        Charge.BillingDetails billing = requireNonNullElseGet(charge.getBillingDetails(), Charge.BillingDetails::new);
        String id = charge.getCustomer();
        if (id != null) {
            Optional<String> name = names.computeIfAbsent(
                    id,
                    unread -> ifPermitted(
                            () -> Optional.ofNullable(api.customer(id, deadline).getName())));
            return Payer.of(id, charge.getPaymentMethod(), name.orElse(billing.getName()));
        }
        Session.CustomerDetails guest = session == null || session.getCustomerDetails() == null
                ? new Session.CustomerDetails()
                : session.getCustomerDetails();
        String email = firstOf(guest.getEmail(), billing.getEmail(), charge.getReceiptEmail());
        return Payer.of(
                email == null ? null : Customer.guestId(email),
                charge.getPaymentMethod(),
                firstOf(guest.getName(), billing.getName()));
    }

    private static Customer customerOf(com.stripe.model.Customer found) {
        String method = firstOf(
                found.getInvoiceSettings() == null
                        ? null
                        : found.getInvoiceSettings().getDefaultPaymentMethod(),
                found.getDefaultSource());
        return new Customer(
                requireNonNull(found.getId()),
                method == null ? null : Payer.of(found.getId(), method, found.getName()));
    }

    /** The receiving side of a Connect transfer looks like a charge, but no customer paid it. */
    private static boolean isTransfer(Charge charge) {
        return charge.getSourceTransfer() != null;
    }

    private @Nullable String orderIn(@Nullable Map<String, String> metadata) {
        return metadata == null ? null : metadata.get(orderKey);
    }

    private static List<String> spellingsOf(String email) {
        return Stream.of(email, Customer.inLowerCase(email)).distinct().toList();
    }

    private static @Nullable String firstOf(@Nullable String... texts) {
        return Stream.of(texts).filter(StringUtils::hasText).findFirst().orElse(null);
    }

    private static <T> Optional<T> ifPermitted(StripeReads.Call<Optional<T>> read) {
        return StripeReads.unless(Set.of(403, 404), read);
    }
}
