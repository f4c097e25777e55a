package dev.paymentagent.mcp;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.admission.RejectionCounter;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.ToolArguments;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.Json;
import dev.paymentagent.json.JsonBinder;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.AnswerRequest;
import dev.paymentagent.processing.ChargeQuery;
import dev.paymentagent.processing.ChargeRefundRequest;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.RefundRequest;
import dev.paymentagent.web.RequestReader;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Binds a call's arguments to the records that REST takes, calls the tool, and turns every failure into a result that a model can act on. */
@Component
class ToolCallHandler {

    private static final Logger log = LoggerFactory.getLogger(ToolCallHandler.class);
    private static final String KEY = "idempotency_key";
    private static final String CHARGE = "charge";
    private static final String RUN_ID = "run_id";
    private static final String PAYMENT_ID = "payment_id";

    /** The arguments that REST takes from a header or from the path. */
    private record Target(
            @Nullable String idempotencyKey, @Nullable String paymentId) {

        String requireKey() {
            if (idempotencyKey == null) {
                throw new RefusedException(
                        ErrorCode.IDEMPOTENCY_KEY_REQUIRED,
                        "Send an idempotency_key, and the same one on every retry.");
            }
            // Other characters would not survive an HTTP header, so the key would name another payment over REST.
            if (!idempotencyKey.matches("[ -~]+")) {
                throw new InvalidInputException(KEY + " must be printable ASCII");
            }
            return idempotencyKey;
        }

        String requirePaymentId() {
            if (paymentId == null) {
                throw new InvalidInputException(PAYMENT_ID + " is required");
            }
            return paymentId;
        }
    }

    private final McpTools tools;
    private final ControlTools controls;
    private final RequestReader reader;
    private final RejectionCounter rejections;

    ToolCallHandler(McpTools tools, ControlTools controls, RequestReader reader, RejectionCounter rejections) {
        this.controls = controls;
        this.tools = tools;
        this.reader = reader;
        this.rejections = rejections;
    }

    ToolResult call(McpSchema.Tool tool, Caller caller, JsonNode sent) {
        try {
            return callOrRefuse(tool, caller, sent);
        } catch (DataAccessException | TransactionException failure) {
            rejections.count(ErrorCode.STORAGE_UNAVAILABLE, Transactions.causeOf(failure));
            return ToolResult.problem(ErrorCode.STORAGE_UNAVAILABLE, "The database is unavailable.", Charged.UNKNOWN);
        } catch (RuntimeException failure) {
            log.error("The MCP tool {} failed unexpectedly", tool.name(), failure);
            return ToolResult.problem(ErrorCode.INTERNAL_ERROR, "Something went wrong.", Charged.UNKNOWN);
        }
    }

    private ToolResult callOrRefuse(McpSchema.Tool tool, Caller caller, JsonNode sent) {
        JsonNode arguments = withoutPlaceholders(sent);
        try {
            ObjectNode known = knownArguments(tool, caller, arguments);
            // Without an amount a refund is of everything, and a model that lost the amount did not mean that.
            if (tool.name().equals("refund_payment") && ToolArguments.isPlaceholder(sent.path("amount"))) {
                throw new InvalidInputException(
                        "amount is empty. Give the amount to refund, or send \"full\": true in its place to refund all that is left.");
            }
            return dispatch(tool.name(), caller, known);
        } catch (InvalidInputException | RefusedException refusal) {

            JsonNode key = arguments.path(KEY);
            // An answer that is refused unread cannot say whether an earlier answer paid.
            Charged keyless = tool.name().equals("answer_question") ? Charged.UNKNOWN : Charged.NO;
            Charged charged = key.isValueNode() && !key.isNull() ? tools.chargedUnder(caller, key.asString()) : keyless;
            return tools.resultOf(
                    PaymentResult.RequestProblem.of(refusal, requireNonNull(refusal.getMessage()), charged));
        }
    }

    /** A model leaves the fields of a document empty, as it does any other argument that it does not use. */
    private static JsonNode withoutPlaceholders(JsonNode sent) {
        JsonNode arguments = ToolArguments.withoutPlaceholders(sent);
        if (arguments.path("document") instanceof ObjectNode document
                && document.removeIf(ToolArguments::isPlaceholder).isEmpty()) {
            ((ObjectNode) arguments).remove("document");
        }
        return arguments;
    }

    private ToolResult dispatch(String tool, Caller caller, ObjectNode arguments) {
        Target target = reader.read(arguments.deepCopy().retain(KEY, PAYMENT_ID), Target.class);
        ObjectNode body = arguments.deepCopy().remove(List.of(KEY, PAYMENT_ID));
        return switch (tool) {
            case "process_payment" ->
                tools.processPayment(caller, target.requireKey(), reader.read(body, PaymentRequest.class));
            case "refund_payment" -> refund(caller, target, body);
            case "find_charges" -> tools.findCharges(caller, reader.read(arguments, ChargeQuery.class));
            case "preview_payment" -> tools.previewPayment(caller, reader.read(body, PaymentRequest.class));
            case "answer_question" -> answer(caller, arguments);
            case "get_payment" -> getPayment(caller, target);
            case "find_payments" -> tools.findPayments(caller, reader.read(arguments, McpTools.Search.class));
            case "get_circuits" -> tools.getCircuits();
            case "get_budgets" -> controls.getBudgets(caller);
            case "list_payees" -> controls.listPayees(caller, reader.read(arguments, ControlTools.PayeeSearch.class));
            case "withdraw_payment" -> controls.withdrawPayment(caller, target.requirePaymentId());
            default -> throw new IllegalStateException("No handler for " + tool);
        };
    }

    /** Only with one of our own ids may the amount be left out, as with {@code POST /payments/{id}/refunds}. */
    private ToolResult refund(Caller caller, Target target, ObjectNode body) {
        String key = target.requireKey();
        if (body.has(CHARGE) && target.paymentId() != null) {
            throw new InvalidInputException("send exactly one of payment_id and charge");
        }
        if (!body.has(CHARGE)) {
            String id = target.requirePaymentId();
            if (id.startsWith("pay_") && Json.fieldsOf(RefundRequest.class).containsAll(body.propertyNames())) {
                return tools.refundPayment(caller, key, id, reader.read(body, RefundRequest.class));
            }
            body.put(CHARGE, id);
        }
        return tools.refundCharge(caller, key, reader.read(body, ChargeRefundRequest.class));
    }

    private ToolResult answer(Caller caller, ObjectNode arguments) {
        if (!arguments.path(RUN_ID).isString()) {
            throw new InvalidInputException(RUN_ID + " is required");
        }
        return tools.answerQuestion(
                caller,
                arguments.get(RUN_ID).asString(),
                reader.read(arguments.deepCopy().without(RUN_ID), AnswerRequest.class));
    }

    private ToolResult getPayment(Caller caller, Target target) {
        if ((target.idempotencyKey() == null) == (target.paymentId() == null)) {
            throw new InvalidInputException("send exactly one of payment_id and idempotency_key");
        }
        return target.paymentId() != null
                ? tools.getPayment(caller, target.paymentId())
                : tools.getPaymentByKey(caller, target.requireKey());
    }

    /** A tool's schema offers fewer fields than REST's records do. Most agents cannot name a payer, for example. */
    private static ObjectNode knownArguments(McpSchema.Tool tool, Caller caller, JsonNode arguments) {
        Map<?, ?> properties = (Map<?, ?>) requireNonNull(tool.inputSchema().get("properties"));
        List<String> offered = properties.keySet().stream()
                .map(String::valueOf)
                .filter(name -> !ToolList.withheldFrom(caller, tool.name()).contains(name))
                .toList();
        if (!(arguments instanceof ObjectNode object)) {
            throw new InvalidInputException("expected a JSON object with the fields " + String.join(", ", offered));
        }
        for (String name : object.propertyNames()) {
            if (!offered.contains(name)) {
                throw new InvalidInputException(JsonBinder.unknownField(name, offered));
            }
        }
        return object;
    }
}
