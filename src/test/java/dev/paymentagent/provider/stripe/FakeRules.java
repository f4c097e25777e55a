package dev.paymentagent.provider.stripe;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What Stripe refuses before it touches an object. Each rule says what it rests on: a recording of Stripe's test mode,
 * Stripe's documentation, or users' reports. docs/stripe.md names the sources.
 */
final class FakeRules {

    /** Documented. Stripe knows more parameters than these, so a new one needs its evidence before it is added. */
    private static final Map<Endpoint, String> PARAMETERS = Map.ofEntries(
            Map.entry(
                    Endpoint.CREATE,
                    "amount|currency|customer|description|payment_method|payment_method_types.*|automatic_payment_methods.*|metadata.*"
                            + "|transfer_data.destination.|on_behalf_of|application_fee_amount"),
            Map.entry(Endpoint.CONFIRM, "payment_method|off_session|mandate|return_url|error_on_requires_action"),
            Map.entry(
                    Endpoint.REFUND,
                    "payment_intent|charge|amount|reason|reverse_transfer|refund_application_fee|metadata.*"),
            Map.entry(Endpoint.LIST_INTENTS, "customer|created.(gte|lt).|limit|starting_after"),
            Map.entry(Endpoint.LIST_REFUNDS, "payment_intent|charge|created.(gte|lt).|limit|starting_after"),
            Map.entry(Endpoint.LIST_DISPUTES, "payment_intent|charge|created.(gte|lt).|limit|starting_after"),
            Map.entry(Endpoint.LIST_CHARGES, "customer|limit"),
            Map.entry(Endpoint.LIST_CUSTOMERS, "email|limit"),
            Map.entry(Endpoint.LIST_SESSIONS, "payment_intent|customer_details.email.|limit"),
            Map.entry(Endpoint.SEARCH_CHARGES, "query|limit"),
            Map.entry(Endpoint.SEARCH_CUSTOMERS, "query|limit"),
            Map.entry(Endpoint.SEARCH, "query"));

    private static final Map<String, String> DEBIT_CURRENCIES = Map.of("us_bank_account", "usd", "sepa_debit", "eur");

    private FakeRules() {}

    static Optional<FakeReply> unknownParameter(FakeRequest request) {
        return request.params().keySet().stream()
                .filter(name -> !name.matches(PARAMETERS.getOrDefault(request.endpoint(), "")))
                .findFirst()
                .map(name -> FakeReply.invalid(400, "parameter_unknown", name));
    }

    /** Null if Stripe would create the intent. */
    static FakeReply refusalOfCreate(FakeRequest request) {
        Map<String, String> params = request.params();
        // Documented.
        for (String required : List.of("amount", "currency")) {
            if (!params.containsKey(required)) {
                return FakeReply.invalid(400, "parameter_missing", required);
            }
        }
        // Recorded for the payment method and the destination, and documented for the customer.
        for (String id : List.of("customer", "payment_method", "transfer_data[destination]")) {
            if (FakeAccount.isMissing(params.getOrDefault(id, ""))) {
                return FakeReply.invalid(400, "resource_missing", id);
            }
        }
        String method = params.getOrDefault("payment_method", "");
        // Recorded: a method that was used up or detached gets neither a code nor a parameter.
        if (method.equals(FakeStripe.DETACHED_METHOD)) {
            return FakeReply.invalid(400, null);
        }
        String type = FakeAccount.typeOf(method);
        // Reported. The reports differ on the code, so none is given.
        if (!types(request).isEmpty() && !types(request).contains(type)) {
            return FakeReply.invalid(400, null, "payment_method");
        }
        // Documented: each kind of bank debit takes one currency, and metadata is bounded.
        if (!params.get("currency").equals(DEBIT_CURRENCIES.getOrDefault(type, params.get("currency")))
                || request.metadata().entrySet().stream()
                        .anyMatch(tag ->
                                tag.getKey().length() > 40 || tag.getValue().length() > 500)) {
            return FakeReply.invalid(400, null);
        }
        // Documented: a fee needs a connected account, and on_behalf_of must be the destination.
        String destination = params.get("transfer_data[destination]");
        if ((params.containsKey("application_fee_amount") && destination == null)
                || !Objects.equals(params.getOrDefault("on_behalf_of", destination), destination)) {
            return FakeReply.invalid(400, null);
        }
        return refusalOfAmount(Long.parseLong(params.get("amount")));
    }

    /** Null if Stripe would try the payment. */
    static FakeReply refusalOfConfirm(FakeRequest create, FakeRequest confirm) {
        boolean automatic = types(create).isEmpty();
        // Documented, and quoted from a real reply.
        if (automatic && confirm.params().containsKey("error_on_requires_action")) {
            return FakeReply.invalid(400, null);
        }
        // Documented: methods that redirect need an address to return to, unless the customer is away.
        if (automatic
                && !"never".equals(create.params().get("automatic_payment_methods[allow_redirects]"))
                && !"true".equals(confirm.params().get("off_session"))
                && !confirm.params().containsKey("return_url")) {
            return FakeReply.invalid(400, null);
        }
        // Documented: a debit without a mandate gets no code, and the intent can still be confirmed.
        if (FakeStripe.SEPA_METHOD_NEEDING_MANDATE.equals(create.params().get("payment_method"))
                && !confirm.params().containsKey("mandate")) {
            return FakeReply.invalid(400, null);
        }
        return null;
    }

    /** Null if Stripe would refund the amount. All but the first are recorded. */
    static FakeReply refusalOfRefund(FakeRequest request, FakeObject intent, long amount, long left, boolean disputed) {
        if (!intent.succeeded() || (request.params().containsKey("reverse_transfer") && intent.destination() == null)) {
            return FakeReply.invalid(400, null);
        }
        if (disputed || left == 0) {
            return FakeReply.invalid(400, disputed ? "charge_disputed" : "charge_already_refunded");
        }
        if (amount <= 0) {
            return FakeReply.invalid(400, "parameter_invalid_integer", "amount");
        }
        return amount > left ? FakeReply.invalid(400, null, "amount") : null;
    }

    /** Zero and the maximum are recorded. The minimum is documented. */
    private static FakeReply refusalOfAmount(long amount) {
        if (amount <= 0) {
            return FakeReply.invalid(400, "parameter_invalid_integer", "amount");
        }
        if (amount < 50) {
            return FakeReply.invalid(400, "amount_too_small", "amount");
        }
        return amount > 99_999_999 ? FakeReply.invalid(400, "amount_too_large") : null;
    }

    private static List<String> types(FakeRequest create) {
        return create.params().keySet().stream()
                .filter(name -> name.startsWith("payment_method_types["))
                .map(create.params()::get)
                .toList();
    }
}
