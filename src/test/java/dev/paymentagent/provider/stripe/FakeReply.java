package dev.paymentagent.provider.stripe;

import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;

/** What {@link FakeStripe} sends, and how. */
public record FakeReply(int status, String body, Map<String, String> headers, Delivery delivery) {

    public enum Delivery {
        WHOLE,
        /** One byte every 20 ms. */
        TRICKLE,
        DROP,
        DROP_AND_STOP_LISTENING
    }

    public static FakeReply raw(int status, String body) {
        return new FakeReply(status, body, Map.of(), Delivery.WHOLE);
    }

    static FakeReply json(int status, Object body) {
        return raw(status, JsonMapper.shared().writeValueAsString(body));
    }

    /** Stripe's error document. The code may be null. */
    public static FakeReply error(int status, String type, String code) {
        return error(status, type, code, Map.of());
    }

    static FakeReply error(int status, String type, String code, Map<String, Object> more) {
        Map<String, Object> error = new TreeMap<>(more);
        error.putAll(Map.of("type", type, "message", "Prose for a person to read."));
        if (code != null) {
            error.put("code", code);
        }
        return json(status, Map.of("error", error));
    }

    static FakeReply invalid(int status, String code) {
        return error(status, "invalid_request_error", code);
    }

    static FakeReply invalid(int status, String code, String param) {
        return error(status, "invalid_request_error", code, Map.of("param", param));
    }

    public FakeReply withHeader(String name, String value) {
        Map<String, String> all = new TreeMap<>(headers);
        all.put(name, value);
        return new FakeReply(status, body, all, delivery);
    }

    public FakeReply by(Delivery how) {
        return new FakeReply(status, body, headers, how);
    }
}
