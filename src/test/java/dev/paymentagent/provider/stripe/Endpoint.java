package dev.paymentagent.provider.stripe;

import java.util.regex.Pattern;

/** The routes of {@link FakeStripe}. */
public enum Endpoint {
    CREATE("POST /v1/payment_intents"),
    CONFIRM("POST /v1/payment_intents/([^/]+)/confirm"),
    CANCEL("POST /v1/payment_intents/([^/]+)/cancel"),
    SEARCH("GET /v1/payment_intents/search"),
    GET_INTENT("GET /v1/payment_intents/([^/]+)"),
    LIST_INTENTS("GET /v1/payment_intents"),
    REFUND("POST /v1/refunds"),
    GET_REFUND("GET /v1/refunds/([^/]+)"),
    LIST_REFUNDS("GET /v1/refunds"),
    LIST_DISPUTES("GET /v1/disputes"),
    GET_CHARGE("GET /v1/charges/([^/]+)"),
    GET_TRANSACTION("GET /v1/balance_transactions/([^/]+)"),
    GET_METHOD("GET /v1/payment_methods/([^/]+)"),
    GET_MANDATE("GET /v1/mandates/([^/]+)"),
    GET_ACCOUNT("GET /v1/accounts/([^/]+)"),
    UNKNOWN(".*");

    final Pattern route;

    Endpoint(String route) {
        this.route = Pattern.compile(route);
    }
}
