package dev.paymentagent.mcp;

import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.Desk;
import dev.paymentagent.processing.Documents;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.Reads;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What each tool does. Approval is not among them: the agent that asks for a payment must not grant it. */
final class McpTools {

    private static final String KEY = "idempotency_key";
    private static final String PAYMENT_ID = "payment_id";
    private static final int MAX_FOUND = 20;

    private final Desk desk;
    private final Reads reads;
    private final PaymentRepository payments;
    private final Documents documents;

    McpTools(Desk desk, Reads reads, PaymentRepository payments, Documents documents) {
        this.desk = desk;
        this.reads = reads;
        this.payments = payments;
        this.documents = documents;
    }

    Result pay(Caller caller, JsonFields fields, ObjectNode arguments) {
        return resultOf(
                desk.pay(caller, Entrance.MCP, key(fields), arguments.deepCopy().without(KEY)));
    }

    Result refund(Caller caller, JsonFields fields, ObjectNode arguments) {
        JsonNode body = arguments.deepCopy().without(List.of(KEY, PAYMENT_ID));
        return resultOf(desk.refund(caller, Entrance.MCP, key(fields), fields.requiredText(PAYMENT_ID), body));
    }

    Result preview(Caller caller, JsonNode arguments) {
        return Result.of(documents.preview(desk.preview(caller, arguments)));
    }

    Result get(Caller caller, JsonFields fields) {
        if (fields.has(KEY) == fields.has(PAYMENT_ID)) {
            throw new InvalidInputException("send exactly one of payment_id and idempotency_key");
        }
        if (fields.has(PAYMENT_ID)) {
            return Result.of(documents.payment(reads.payment(caller, fields.requiredText(PAYMENT_ID))));
        }
        return desk.lookUp(caller, key(fields))
                .map(reply -> reply.payment() == null ? resultOf(reply) : Result.of(documents.payment(reply.payment())))
                .orElseGet(() -> Result.problem(
                        ErrorCode.NOT_FOUND,
                        "No payment has this key, though a call with it may still be on its way.",
                        Charged.UNKNOWN));
    }

    Result find(Caller caller, JsonFields fields) {
        String status = fields.text("status");
        List<Payment> found = payments.matching(
                caller.name(),
                new Lookups.Payments(
                        fields.text(PAYMENT_ID),
                        fields.text("payee"),
                        fields.text("reference"),
                        status == null ? null : EnumNames.parse(PaymentStatus.class, "status", status),
                        null,
                        MAX_FOUND + 1));
        return Result.of(Map.of(
                "data",
                found.stream().limit(MAX_FOUND).map(documents::payment).toList(),
                "more",
                found.size() > MAX_FOUND));
    }

    Result circuits(Caller caller) {
        return Result.of(reads.circuits(caller));
    }

    /** For a call that is refused: "not charged" is certain only if no earlier call used its key. */
    Charged chargedEarlier(Caller caller, JsonNode arguments) {
        JsonNode key = arguments.path(KEY);
        try {
            return key.isValueNode()
                            && !key.isNull()
                            && desk.lookUp(caller, key.asString()).isPresent()
                    ? Charged.UNKNOWN
                    : Charged.NO;
        } catch (InvalidInputException neverAKey) {
            return Charged.NO;
        }
    }

    private Result resultOf(PaymentResult reply) {
        Map<String, @Nullable Object> document = documents.reply(reply);
        document.put("replayed", reply.replayed());
        return new Result(document, reply.code() != null);
    }

    private static String key(JsonFields fields) {
        String key = fields.text(KEY);
        if (key == null) {
            throw new RefusedException(
                    ErrorCode.IDEMPOTENCY_KEY_REQUIRED, "Send an idempotency_key, and the same one on every retry.");
        }
        // Other characters would not survive an HTTP header, so the key would name another payment over REST.
        if (!key.matches("[ -~]+")) {
            throw new InvalidInputException(KEY + " must be printable ASCII");
        }
        return key;
    }
}
