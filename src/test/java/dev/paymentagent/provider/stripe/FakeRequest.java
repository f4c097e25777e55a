package dev.paymentagent.provider.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/**
 * A request as it arrived at {@link FakeStripe}.
 *
 * @param objectId the id in the path, or null
 * @param headers by lower-case name
 * @param params the form or query, decoded, with names such as {@code transfer_data[destination]}
 */
public record FakeRequest(Endpoint endpoint, String objectId, Map<String, String> headers, Map<String, String> params) {

    static FakeRequest of(String method, String target, Map<String, String> headers, String body) {
        String[] pathAndQuery = target.split("\\?", 2);
        Map<String, String> params = new TreeMap<>();
        for (String pair : (pathAndQuery.length == 2 ? pathAndQuery[1] : body).split("&")) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                params.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            }
        }
        for (Endpoint endpoint : Endpoint.values()) {
            Matcher route = endpoint.route.matcher(method + " " + pathAndQuery[0]);
            if (route.matches()) {
                return new FakeRequest(endpoint, route.groupCount() == 0 ? null : route.group(1), headers, params);
            }
        }
        throw new AssertionError("UNKNOWN matches every route");
    }

    /** The payment that a refund or a list is about. Only one that has no intent is named by its Charge. */
    String paidId() {
        return params.getOrDefault("payment_intent", params.get("charge"));
    }

    public String idempotencyKey() {
        return headers.get("idempotency-key");
    }

    Map<String, String> metadata() {
        return params.keySet().stream()
                .filter(name -> name.startsWith("metadata["))
                .collect(
                        Collectors.toMap(name -> name.substring("metadata[".length(), name.length() - 1), params::get));
    }
}
