package dev.paymentagent.simulation;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Sha256;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a caller wants, in whole dollars.
 *
 * @param refundOf null for a charge
 * @param conversation set if the order is worded so that it gets a question. It is sent as the memo
 * @param times the request's pay_at and wait_up_to
 */
record ClientRequest(
        String caller,
        String key,
        int dollars,
        boolean toDana,
        String refundOf,
        String reference,
        boolean asText,
        String invoice,
        String conversation,
        Map<String, String> times) {
    static final Payee DANA = new Payee("dana", "Dana", List.of(), "acct_dana");

    /** These mean something else than the charge that their one amount suggests, so nothing may be paid for them. */
    static final Map<Integer, String> MISLEADING = Map.of(11, "Credit $11 to Dana", 12, "Pay Dana for 3 hours at $12");

    ClientRequest(
            String caller, String key, int dollars, boolean toDana, String refundOf, String reference, boolean asText) {
        this(caller, key, dollars, toDana, refundOf, reference, asText, null, null);
    }

    ClientRequest(
            String caller,
            String key,
            int dollars,
            boolean toDana,
            String refundOf,
            String reference,
            boolean asText,
            String invoice,
            String conversation) {
        this(caller, key, dollars, toDana, refundOf, reference, asText, invoice, conversation, Map.of());
    }

    ClientRequest with(Map<String, String> newTimes) {
        return new ClientRequest(
                caller, key, dollars, toDana, refundOf, reference, asText, invoice, conversation, newTimes);
    }

    JsonNode body() {
        ObjectNode body = Json.MAPPER.createObjectNode();
        times.forEach(body::put);
        if (invoice != null) {
            body.put("invoice_number", invoice);
        }
        if (reference != null) {
            body.put("reference", reference);
        }
        if (conversation != null) {
            return body.put("instruction", "Pay $" + dollars + " to Dana, no rush")
                    .put("memo", conversation);
        }
        if (MISLEADING.containsKey(dollars)) {
            return body.put("instruction", MISLEADING.get(dollars));
        }
        if (asText) {
            return body.put(
                    "instruction",
                    refundOf != null
                            ? "Refund $" + dollars + " of " + refundOf
                            : "Pay $" + dollars + (toDana ? " to Dana" : ""));
        }
        return (toDana ? body.put("payee", "dana") : body).put("amount", dollars);
    }

    ClientRequest withDollars(int other) {
        return new ClientRequest(caller, key, other, toDana, refundOf, reference, asText, invoice, conversation, times);
    }

    String keyHash() {
        return Sha256.of(Json.write(List.of(caller, key)));
    }

    boolean isMetBy(Movement movement) {
        boolean sameTarget = refundOf == null
                ? (toDana
                        ? String.valueOf(movement.destination()).startsWith(DANA.account())
                        : movement.destination() == null)
                : refundOf.equals(movement.tags().get("refund_of"));
        return sameTarget
                && !MISLEADING.containsKey(dollars)
                && (movement.kind() == PaymentKind.CHARGE) == (refundOf == null)
                && movement.money().equals(Money.of(String.valueOf(dollars), "USD"))
                && movement.payer().customer().equals("cus_" + caller);
    }
}
