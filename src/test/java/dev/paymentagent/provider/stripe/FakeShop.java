package dev.paymentagent.provider.stripe;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The customers, Charges and Checkout Sessions of {@link FakeStripe}. By Stripe's documentation, a list matches an address
 * exactly and at once. A search ignores letter case, matches longer addresses too, and lags.
 */
final class FakeShop {

    /** A parameter of a charge that was made elsewhere: the address that its guest typed into Checkout. */
    static final String GUEST = "guest";

    private static final Duration SEARCH_LAG = Duration.ofMinutes(1);
    private static final String QUOTED = "\"((?:[^\"\\\\]|\\\\.)*)\"";
    private static final Pattern QUERY = Pattern.compile("(?:email|metadata\\[" + QUOTED + "]):" + QUOTED);

    private record Shopper(String id, String name, String email, String defaultMethod, Instant created) {

        Map<String, Object> json() {
            return Map.of(
                    "id",
                    id,
                    "object",
                    "customer",
                    "name",
                    name,
                    "email",
                    email,
                    "invoice_settings",
                    Collections.singletonMap("default_payment_method", defaultMethod));
        }
    }

    private final Clock clock;
    private final FakeBooks books;
    private final Map<String, Shopper> customers = new LinkedHashMap<>();

    FakeShop(Clock clock, FakeBooks books) {
        this.clock = clock;
        this.books = books;
    }

    void addCustomer(String id, String name, String email, String defaultMethod) {
        customers.put(id, new Shopper(id, name, email, defaultMethod, clock.instant()));
    }

    /** Null for a route that is not about the shop. */
    FakeReply serve(FakeRequest request) {
        Map<String, String> params = request.params();
        return switch (request.endpoint()) {
            case GET_CUSTOMER ->
                one(Stream.ofNullable(customers.get(request.objectId())).map(Shopper::json));
            case LIST_CUSTOMERS ->
                list(
                        "list",
                        customers.values().stream()
                                .filter(customer -> customer.email().equals(params.get("email")))
                                .map(Shopper::json));
            case GET_CHARGE ->
                one(paid().filter(paid -> paid.chargeId().equals(request.objectId()))
                        .map(this::charge));
            case LIST_CHARGES ->
                FakeAccount.isMissing(params.get("customer"))
                        ? FakeReply.invalid(400, "resource_missing", "customer")
                        : list(
                                "list",
                                paid().filter(paid -> params.get("customer")
                                                .equals(paid.origin().params().get("customer")))
                                        .map(this::charge));
            case LIST_SESSIONS ->
                list(
                        "list",
                        paid().filter(paid -> paid.origin().params().containsKey(GUEST))
                                .filter(paid -> paid.id().equals(params.get("payment_intent"))
                                        || paid.origin()
                                                .params()
                                                .get(GUEST)
                                                .equals(params.get("customer_details[email]")))
                                .map(FakeShop::session));
            case SEARCH_CUSTOMERS, SEARCH_CHARGES -> search(QUERY.matcher(params.get("query")));
            default -> null;
        };
    }

    private FakeReply search(Matcher query) {
        if (!query.matches()) {
            return FakeReply.invalid(400, null, "query");
        }
        String value = query.group(2).replaceAll("\\\\(.)", "$1").toLowerCase(Locale.ROOT);
        Instant indexed = clock.instant().minus(SEARCH_LAG);
        return list(
                "search_result",
                query.group(1) == null
                        ? customers.values().stream()
                                .filter(customer -> !customer.created().isAfter(indexed)
                                        && customer.email()
                                                .toLowerCase(Locale.ROOT)
                                                .contains(value))
                                .map(Shopper::json)
                        : paid().filter(paid -> !paid.created().isAfter(indexed)
                                        && value.equalsIgnoreCase(
                                                paid.metadata().get(query.group(1))))
                                .map(this::charge));
    }

    private Stream<FakeObject> paid() {
        return books.all(false).stream().filter(FakeObject::succeeded);
    }

    private Map<String, Object> charge(FakeObject paid) {
        Map<String, Object> json = new HashMap<>(paid.json());
        json.put("id", paid.chargeId());
        json.put("object", "charge");
        json.put("payment_intent", paid.id().startsWith("pi_") ? paid.id() : null);
        json.put("captured", true);
        json.put("amount_captured", json.get("amount_received"));
        json.put("amount_refunded", books.refunded(paid.id()));
        json.put("disputed", !books.disputesOf(paid.id()).isEmpty());
        json.put("source_transfer", paid.origin().params().get("source_transfer"));
        return json;
    }

    private static Map<String, Object> session(FakeObject paid) {
        return Map.of(
                "id",
                "cs_" + paid.id(),
                "object",
                "checkout.session",
                "payment_intent",
                paid.id(),
                "created",
                paid.created().getEpochSecond(),
                "customer_details",
                Map.of("email", paid.origin().params().get(GUEST), "name", "A guest"));
    }

    private static FakeReply one(Stream<Map<String, Object>> found) {
        return found.findFirst()
                .map(object -> FakeReply.json(200, object))
                .orElse(FakeReply.invalid(404, "resource_missing"));
    }

    private static FakeReply list(String kind, Stream<Map<String, Object>> oldestFirst) {
        List<Map<String, Object>> all = oldestFirst.collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(all);
        return FakeReply.json(
                200,
                Map.of(
                        "object",
                        kind,
                        "has_more",
                        all.size() > 100,
                        "data",
                        all.stream().limit(100).toList()));
    }
}
