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
    SEARCH_CHARGES("GET /v1/charges/search"),
    GET_CHARGE("GET /v1/charges/([^/]+)"),
    LIST_CHARGES("GET /v1/charges"),
    SEARCH_CUSTOMERS("GET /v1/customers/search"),
    GET_CUSTOMER("GET /v1/customers/([^/]+)"),
    LIST_CUSTOMERS("GET /v1/customers"),
    LIST_SESSIONS("GET /v1/checkout/sessions"),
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
