package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What each of Stripe's endpoints does to its objects. */
final class FakeBooks {

    private static final Duration SEARCH_LAG = Duration.ofHours(1);
    private static final FakeReply NOT_FOUND = FakeReply.invalid(404, "resource_missing");

    private final Clock clock;
    private final FakeShop shop;

    private final Map<String, FakeObject> objects = new LinkedHashMap<>();

    FakeBooks(Clock clock) {
        this.clock = clock;
        this.shop = new FakeShop(clock, this);
    }

    /** {@code status} and {@code code} are what a valid confirm or refund ends in. */
    synchronized FakeReply serve(FakeRequest request, String status, String code) {
        return FakeRules.unknownParameter(request).orElseGet(() -> act(request, status, code));
    }

    private FakeReply act(FakeRequest request, String status, String code) {
        FakeReply aboutShop = shop.serve(request);
        if (aboutShop != null) {
            return aboutShop;
        }
        FakeObject object = objects.get(request.objectId());
        boolean ofAccount = Set.of(
                        Endpoint.GET_METHOD, Endpoint.GET_MANDATE, Endpoint.GET_ACCOUNT, Endpoint.GET_TRANSACTION)
                .contains(request.endpoint());
        if (request.objectId() != null && object == null && !ofAccount) {
            return request.endpoint() == Endpoint.GET_REFUND
                    ? NOT_FOUND
                    : FakeReply.invalid(404, "resource_missing", "intent");
        }
        return switch (request.endpoint()) {
            case GET_METHOD, GET_MANDATE, GET_ACCOUNT, GET_TRANSACTION -> FakeAccount.read(request);
            case CREATE -> create(request);
            case CONFIRM -> confirm(object, request, status, code);
            // Like any update, cancelling clears the last payment error.
            case CANCEL ->
                object.status().startsWith("requires_") ? save(object.become("canceled", null)) : wrongState(object);
            case REFUND -> refund(request, status, code);
            case GET_INTENT, GET_REFUND -> FakeReply.json(200, object.json());
            case LIST_INTENTS -> listIntents(request);
            case LIST_REFUNDS -> listRefunds(request);
            case SEARCH -> search(request);
            case LIST_DISPUTES -> page(request, disputesOf(request.paidId()));
            default -> NOT_FOUND;
        };
    }

    synchronized List<FakeObject> all(boolean refunds) {
        return objects.values().stream()
                .filter(object -> !object.isDispute() && object.isRefund() == refunds)
                .toList();
    }

    synchronized FakeObject get(String id) {
        return requireNonNull(objects.get(id), id);
    }

    synchronized void change(String id, String status, String code) {
        FakeObject object = get(id);
        if (!object.isRefund() && (object.succeeded() || object.status().equals("canceled"))) {
            throw new IllegalStateException(id + " is final: " + object.status());
        }
        save(object.become(status, code));
    }

    /** Opens the intent's one dispute, or changes its status. It has no metadata. */
    synchronized String dispute(String intentId, String status, long cents) {
        FakeObject intent = get(intentId);
        FakeObject dispute = disputesOf(intentId).stream()
                .findFirst()
                .orElseGet(() -> new FakeObject(
                        newId("du_"),
                        cents,
                        intent.currency(),
                        status,
                        null,
                        clock.instant(),
                        outside(Endpoint.LIST_DISPUTES, Map.of("payment_intent", intentId))));
        save(dispute.become(status, null));
        return dispute.id();
    }

    /** Stores an object that the service did not ask for, so it has none of the service's metadata. */
    synchronized String addOutside(Endpoint endpoint, long amount, Map<String, String> params) {
        FakeObject object = new FakeObject(
                newId(endpoint == Endpoint.REFUND ? "re_" : endpoint == Endpoint.GET_CHARGE ? "ch_" : "pi_"),
                amount,
                "usd",
                "succeeded",
                null,
                clock.instant(),
                outside(endpoint, params));
        save(object);
        return object.id();
    }

    private static FakeRequest outside(Endpoint endpoint, Map<String, String> params) {
        return new FakeRequest(endpoint, null, Map.of(), params);
    }

    List<FakeObject> disputesOf(String intentId) {
        return objects.values().stream()
                .filter(object -> object.isDispute() && (intentId == null || intentId.equals(object.intentId())))
                .toList();
    }

    private FakeReply create(FakeRequest request) {
        FakeReply refusal = FakeRules.refusalOfCreate(request);
        Map<String, String> params = request.params();
        return refusal != null
                ? refusal
                : save(new FakeObject(
                        newId("pi_"),
                        Long.parseLong(params.get("amount")),
                        params.get("currency"),
                        "requires_confirmation",
                        null,
                        clock.instant(),
                        request));
    }

    private FakeReply confirm(FakeObject intent, FakeRequest request, String status, String code) {
        if (!intent.status().startsWith("requires_")) {
            return wrongState(intent);
        }
        FakeReply refusal = FakeRules.refusalOfConfirm(intent.origin(), request);
        if (refusal != null) {
            return refusal;
        }
        String method = intent.origin().params().get("payment_method");
        String decline = FakeStripe.DECLINED_METHOD.equals(method) ? "generic_decline" : code;
        if (decline == null) {
            // A bank debit is never paid at once.
            boolean debit = !FakeAccount.typeOf(method).equals("card");
            return save(intent.become(debit ? "processing" : status, null));
        }
        FakeObject declined = intent.become("requires_payment_method", decline);
        save(declined);
        Map<String, Object> error = new TreeMap<>(declined.cardError());
        error.put("payment_intent", declined.json());
        return FakeReply.json(402, Map.of("error", error));
    }

    private static FakeReply wrongState(FakeObject intent) {
        return FakeReply.error(
                400,
                "invalid_request_error",
                "payment_intent_unexpected_state",
                Map.of("payment_intent", intent.json()));
    }

    private FakeReply listIntents(FakeRequest request) {
        String customer = request.params().get("customer");
        return page(
                request,
                all(false).stream()
                        .filter(intent -> customer == null
                                || customer.equals(intent.origin().params().get("customer")))
                        .toList());
    }

    private FakeReply refund(FakeRequest request, String status, String code) {
        FakeObject intent = objects.get(request.paidId());
        if (intent == null) {
            return FakeReply.invalid(400, "resource_missing", "payment_intent");
        }
        long left = intent.amount() - refunded(intent.id());
        long amount = Long.parseLong(request.params().getOrDefault("amount", String.valueOf(left)));
        FakeReply refusal = FakeRules.refusalOfRefund(
                request,
                intent,
                amount,
                left,
                disputesOf(intent.id()).stream()
                        .anyMatch(dispute -> dispute.status().matches("needs_response|under_review|lost")));
        if (refusal != null) {
            return refusal;
        }
        return save(new FakeObject(
                newId("re_"),
                amount,
                intent.currency(),
                code == null ? status : "failed",
                code,
                clock.instant(),
                request));
    }

    private FakeReply listRefunds(FakeRequest request) {
        String intentId = request.paidId();
        if (intentId == null) {
            return page(request, all(true));
        }
        return objects.containsKey(intentId) ? page(request, refundsOf(intentId)) : NOT_FOUND;
    }

    /** Finds intents by the service's id, an hour late. */
    private FakeReply search(FakeRequest request) {
        return page(
                request,
                all(false).stream()
                        .filter(intent -> !intent.created().plus(SEARCH_LAG).isAfter(clock.instant()))
                        .filter(intent ->
                                request.params().getOrDefault("query", "").contains("'" + intent.paymentId() + "'"))
                        .toList());
    }

    private static FakeReply page(FakeRequest request, List<FakeObject> oldestFirst) {
        Map<String, String> params = request.params();
        long from = Long.parseLong(params.getOrDefault("created[gte]", "0"));
        long to = Long.parseLong(params.getOrDefault("created[lt]", String.valueOf(Long.MAX_VALUE)));
        int limit = Math.min(100, Integer.parseInt(params.getOrDefault("limit", "10")));
        List<FakeObject> rest = oldestFirst.stream()
                .takeWhile(object -> !object.id().equals(params.get("starting_after")))
                .filter(object -> object.created().getEpochSecond() >= from
                        && object.created().getEpochSecond() < to)
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(rest);
        return FakeReply.json(
                200,
                Map.of(
                        "object",
                        request.endpoint() == Endpoint.SEARCH ? "search_result" : "list",
                        "has_more",
                        rest.size() > limit,
                        "data",
                        rest.stream().limit(limit).map(FakeObject::json).toList()));
    }

    long refunded(String intentId) {
        return refundsOf(intentId).stream()
                .filter(refund -> !Set.of("failed", "canceled").contains(refund.status()))
                .mapToLong(FakeObject::amount)
                .sum();
    }

    synchronized void addCustomer(String id, String name, String email, String defaultMethod) {
        shop.addCustomer(id, name, email, defaultMethod);
    }

    private List<FakeObject> refundsOf(String intentId) {
        return all(true).stream()
                .filter(refund -> intentId.equals(refund.intentId()))
                .toList();
    }

    private String newId(String prefix) {
        return prefix + "fake" + (objects.size() + 1);
    }

    private FakeReply save(FakeObject object) {
        objects.put(object.id(), object);
        return FakeReply.json(200, object.json());
    }
}
