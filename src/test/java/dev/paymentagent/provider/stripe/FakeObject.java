package dev.paymentagent.provider.stripe;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A PaymentIntent, a refund or a dispute in the books of {@link FakeStripe}.
 *
 * @param amount as it was on the wire
 * @param code why it was declined or failed, or null
 * @param origin the request that created it
 */
public record FakeObject(
        String id, long amount, String currency, String status, String code, Instant created, FakeRequest origin) {

    /** The service's own id for it. */
    public String paymentId() {
        return metadata().get(StripeApi.OUR_ID);
    }

    public Map<String, String> metadata() {
        return origin.metadata();
    }

    public String destination() {
        return origin.params().get("transfer_data[destination]");
    }

    /** On a refund, the intent that it refunds. */
    public String intentId() {
        return origin.paidId();
    }

    public String chargeId() {
        return id.replace("pi_", "ch_");
    }

    public boolean succeeded() {
        return status.equals("succeeded");
    }

    boolean isRefund() {
        return origin.endpoint() == Endpoint.REFUND;
    }

    boolean isDispute() {
        return origin.endpoint() == Endpoint.LIST_DISPUTES;
    }

    FakeObject become(String newStatus, String newCode) {
        return new FakeObject(id, amount, currency, newStatus, newCode, created, origin);
    }

    Map<String, Object> json() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("id", id);
        json.put("object", isRefund() ? "refund" : isDispute() ? "dispute" : "payment_intent");
        json.put("amount", amount);
        json.put("currency", currency);
        json.put("status", status);
        json.put("created", created.getEpochSecond());
        json.put("metadata", metadata());
        if (isDispute()) {
            json.put("payment_intent", intentId());
            json.put("reason", "fraudulent");
            json.put(
                    "balance_transactions",
                    withdrawals().stream()
                            .map(moved ->
                                    Map.of("object", "balance_transaction", "amount", moved, "currency", currency))
                            .toList());
        } else if (isRefund()) {
            json.put(intentId().startsWith("ch_") ? "charge" : "payment_intent", intentId());
            json.put("failure_reason", code);
            json.put("balance_transaction", origin.params().getOrDefault("balance_transaction", "txn_refund"));
        } else {
            json.put("client_secret", id + "_secret_fake");
            json.put(
                    "amount_received",
                    succeeded()
                            ? Long.parseLong(origin.params().getOrDefault("amount_to_capture", String.valueOf(amount)))
                            : 0);
            json.put("latest_charge", succeeded() ? chargeId() : null);
            json.put("description", origin.params().get("description"));
            json.put("customer", origin.params().get("customer"));
            json.put("payment_method", code == null ? origin.params().get("payment_method") : null);
            json.put("transfer_data", destination() == null ? null : Map.of("destination", destination()));
            json.put(
                    "application_fee_amount",
                    Optional.ofNullable(origin.params().get("application_fee_amount"))
                            .map(Long::valueOf)
                            .orElse(null));
            json.put("last_payment_error", code == null ? null : cardError());
        }
        return json;
    }

    /** Documented: an inquiry takes nothing, and a dispute that is won gives back what it took. A prevented one here is a resolution. */
    private List<Long> withdrawals() {
        return status.startsWith("warning_")
                ? List.of()
                : status.equals("won") ? List.of(-amount, amount) : List.of(-amount);
    }

    /** The shapes that recordings show. Most declines share one code, and a few have their own. */
    Map<String, Object> cardError() {
        return switch (code) {
            case "expired_card" ->
                Map.of("type", "card_error", "code", code, "decline_code", code, "param", "exp_month");
            case "incorrect_cvc" -> Map.of("type", "card_error", "code", code, "decline_code", code, "param", "cvc");
            case "incorrect_zip" -> Map.of("type", "card_error", "code", code, "param", "address_zip");
            case "processing_error", "authentication_required" ->
                Map.of("type", "card_error", "code", code, "decline_code", code);
            case "india_recurring_payment_mandate_canceled" -> Map.of("type", "card_error", "code", code);
            default -> Map.of("type", "card_error", "code", "card_declined", "decline_code", code);
        };
    }
}
