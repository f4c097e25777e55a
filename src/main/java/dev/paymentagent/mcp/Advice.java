package dev.paymentagent.mcp;

import static dev.paymentagent.payment.PaymentStatus.DECLINED;

import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.ErrorCode;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Tells an agent what it may do after a result. It never suggests a way around a rule. */
final class Advice {

    private static final String NOT_FINAL =
            "The outcome is not final. Do not pay again under a new idempotency_key or in any"
                    + " other way. Check with get_payment, or repeat this call with the same idempotency_key.";
    private static final String NOT_RETRYABLE =
            "Repeating this call will not help. An earlier call may have paid, so check with"
                    + " get_payment before you pay again in any way.";
    private static final String HELD =
            " A person must approve it. If it was a mistake, cancel it with withdraw_payment.";
    private static final String SCHEDULED =
            " The service will send it. If it was a mistake, cancel it with withdraw_payment.";
    private static final String OVER_LIMIT =
            "Do not split the payment, or try another currency or payee. Call get_budgets to see"
                    + " what is left and when it starts again, and tell the user that a person must raise the limit or pay it.";
    private static final String ASK_A_PERSON = "Repeating this call will not help. Tell the user why it was refused.";

    private Advice() {}

    /** Empty for a final success. */
    static Optional<String> after(JsonNode result) {
        if (!result.path("final").asBoolean(true)) {
            String advice = result.path("retryable").asBoolean(true) ? NOT_FINAL : NOT_RETRYABLE;
            return Optional.of(
                    switch (result.path("status").asString()) {
                        case "awaiting_approval" -> advice + HELD;
                        case "scheduled" -> advice + SCHEDULED;
                        default -> advice;
                    });
        }
        if (!result.has("code")) {
            return Optional.empty();
        }
        if (result.path("retryable").asBoolean()) {
            return Optional.of(
                    "Wait, for retry_after_seconds if it is given. Then repeat this call with the same idempotency_key.");
        }
        return Optional.of(
                switch (EnumNames.parse(
                        ErrorCode.class, "code", result.path("code").asString())) {
                    case POLICY_DENIED -> afterRule(result);
                    case DUPLICATE_PAYMENT ->
                        "Do not send it again. A copy awaits approval. If you sent that copy, follow it with get_payment or cancel it with withdraw_payment.";
                    case DUPLICATE_INVOICE, DUPLICATE_REFERENCE ->
                        "This debt is already paid or being paid. Do not send it again under another number. Tell the user.";
                    case IDEMPOTENCY_KEY_REUSED ->
                        "Read the earlier payment with get_payment. Use a new idempotency_key only for a different payment.";
                    case NEEDS_CLARIFICATION ->
                        "Put the question in detail and its choices to the user, and do not guess. Send the reply with answer_question and this run_id. list_payees shows who you may pay.";
                    case INVALID_REQUEST, IDEMPOTENCY_KEY_REQUIRED, TOO_LARGE ->
                        "Correct the argument that detail names, and call again.";

                    case NOT_FOUND -> "Look for the payment with find_payments, or with find_charges if you have it.";
                    case DECLINED -> "Do not try again. Tell the user that the payment was declined.";
                    default -> ASK_A_PERSON;
                });
    }

    private static String afterRule(JsonNode result) {
        String rule = result.path("breakers")
                .valueStream()
                .filter(trip -> trip.path("action").asString().equals("stop"))
                .map(trip -> trip.path("name").asString())
                .findFirst()
                .orElse("");
        return switch (rule) {
            case "policy:per_payment", "policy:per_day", "policy:currency" -> OVER_LIMIT;
            case "policy:payees", "policy:require_payee" ->
                "Call list_payees to see who you may pay. Do not pay someone else in this payee's place. Tell the user.";
            case "policy:held", "policy:paused", "policy:scheduled", "policy:abandoned" ->
                "Too much of this caller's work is waiting. Do not send more. Tell the user.";
            case "policy:token", "policy:customer" ->
                "This key is for one customer and one total. Do not try another way. Tell the user.";
            case "policy:declines" -> "Do not try this payer again today. Tell the user.";
            case "policy:refundable" -> "Call get_payment to see how much can still be refunded.";
            default -> rule.startsWith(BudgetMeter.TRIP_PREFIX) ? OVER_LIMIT : ASK_A_PERSON;
        };
    }
}
