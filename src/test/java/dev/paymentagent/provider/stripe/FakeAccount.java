package dev.paymentagent.provider.stripe;

import java.util.Map;
import java.util.TreeMap;

/** The payment methods, mandates, balance transactions and connected accounts of {@link FakeStripe}. Each id says what its object is like. */
final class FakeAccount {

    private FakeAccount() {}

    static boolean isMissing(String id) {
        return id.endsWith("_missing");
    }

    static String typeOf(String method) {
        return method.startsWith("pm_ach") ? "us_bank_account" : method.startsWith("pm_sepa") ? "sepa_debit" : "card";
    }

    /** A method belongs to the customer whose id ends in the same word: pm_ach_shop is cus_shop's. */
    static FakeReply read(FakeRequest request) {
        String id = request.objectId();
        if (isMissing(id)) {
            return FakeReply.invalid(404, "resource_missing");
        }
        String state = id.endsWith("_inactive") ? "inactive" : "active";
        Map<String, Object> object = new TreeMap<>(Map.of("id", id));
        switch (request.endpoint()) {
            case GET_METHOD -> {
                object.putAll(Map.of("object", "payment_method", "type", typeOf(id)));
                object.put(
                        "customer",
                        id.equals(FakeStripe.DETACHED_METHOD) ? null : "cus" + id.substring(id.lastIndexOf('_')));
            }
            case GET_MANDATE -> object.putAll(Map.of("object", "mandate", "status", state));
            case GET_TRANSACTION ->
                object.putAll(
                        Map.of("object", "balance_transaction", "reporting_category", id.substring("txn_".length())));
            default ->
                object.putAll(Map.of(
                        "object",
                        "account",
                        "capabilities",
                        Map.of("transfers", state, "card_payments", id.endsWith("_recipient") ? "inactive" : state)));
        }
        return FakeReply.json(200, object);
    }
}
