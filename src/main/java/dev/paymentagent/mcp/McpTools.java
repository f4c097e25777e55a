package dev.paymentagent.mcp;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.PaymentLookups;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.circuit.CircuitReportService;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.AnswerRequest;
import dev.paymentagent.processing.ChargeFinder;
import dev.paymentagent.processing.ChargeQuery;
import dev.paymentagent.processing.ChargeRefundRequest;
import dev.paymentagent.processing.ConversationService;
import dev.paymentagent.processing.IdempotencyService;
import dev.paymentagent.processing.PaymentQueryService;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentResponse;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.RefundRequest;
import dev.paymentagent.processing.ResponseFactory;
import dev.paymentagent.processing.SubmissionFactory;
import dev.paymentagent.run.Entrance;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What each tool does. Approval is not among them, because the agent that asks for a payment must not grant it. */
@Component
class McpTools {

    private static final int MAX_FOUND = 20;

    record Search(
            @Nullable String payee,
            @Nullable String reference,
            @Nullable PaymentStatus status,
            @Nullable String paymentId) {}

    record Matches(List<PaymentResponse> data, boolean more) {}

    private final PaymentService payments;
    private final PaymentQueryService queries;
    private final IdempotencyService idempotency;
    private final CircuitReportService circuits;
    private final SubmissionFactory submissions;
    private final ResponseFactory responses;
    private final ConversationService conversations;
    private final PaymentLookups lookups;
    private final ChargeFinder charges;

    McpTools(
            PaymentService payments,
            PaymentQueryService queries,
            IdempotencyService idempotency,
            CircuitReportService circuits,
            SubmissionFactory submissions,
            ResponseFactory responses,
            ConversationService conversations,
            PaymentLookups lookups,
            ChargeFinder charges) {
        this.conversations = conversations;
        this.payments = payments;
        this.queries = queries;
        this.idempotency = idempotency;
        this.circuits = circuits;
        this.submissions = submissions;
        this.responses = responses;
        this.lookups = lookups;
        this.charges = charges;
    }

    ToolResult processPayment(Caller caller, String key, PaymentRequest request) {
        return resultOf(payments.submit(submissions.payment(caller, Entrance.MCP, key, request)));
    }

    ToolResult refundPayment(Caller caller, String key, String paymentId, RefundRequest request) {
        return resultOf(payments.submit(submissions.refund(caller, Entrance.MCP, key, paymentId, request)));
    }

    ToolResult refundCharge(Caller caller, String key, ChargeRefundRequest request) {
        return resultOf(payments.submit(submissions.refund(caller, Entrance.MCP, key, request)));
    }

    ToolResult findCharges(Caller caller, ChargeQuery query) {
        return ToolResult.of(charges.search(caller, query));
    }

    ToolResult previewPayment(Caller caller, PaymentRequest request) {
        return ToolResult.of(responses.preview(payments.preview(submissions.preview(caller, request))));
    }

    ToolResult answerQuestion(Caller caller, String runId, AnswerRequest answer) {
        return resultOf(conversations.answer(caller, Entrance.MCP, runId, answer));
    }

    ToolResult getPayment(Caller caller, String paymentId) {
        return ToolResult.of(responses.payment(queries.get(caller, paymentId), caller));
    }

    ToolResult getPaymentByKey(Caller caller, String key) {
        return idempotency
                .currentResult(keyHash(caller, key))
                .map(result -> result instanceof PaymentResult.AboutPayment about
                        ? ToolResult.of(responses.payment(about.payment()))
                        : resultOf(result))
                .orElseGet(() -> ToolResult.problem(
                        ErrorCode.NOT_FOUND,
                        "No payment has this key, though a call with it may still be on its way.",
                        Charged.UNKNOWN));
    }

    ToolResult findPayments(Caller caller, Search search) {
        List<Payment> found = lookups.matching(
                caller,
                caller.scope(),
                new Lookups.Payments(
                        search.paymentId(), search.payee(), search.reference(), search.status(), null, MAX_FOUND + 1));
        return ToolResult.of(new Matches(
                found.stream()
                        .limit(MAX_FOUND)
                        .map(payment -> responses.payment(payment, caller))
                        .toList(),
                found.size() > MAX_FOUND));
    }

    ToolResult getCircuits() {
        return ToolResult.of(circuits.report());
    }

    /** For a call that is refused: "not charged" is certain only if no earlier call used its key. */
    Charged chargedUnder(Caller caller, String key) {
        try {
            return idempotency.chargedUnder(keyHash(caller, key));
        } catch (InvalidInputException neverAKey) {
            return Charged.NO;
        }
    }

    private String keyHash(Caller caller, String key) {
        return requireNonNull(submissions.keyHash(caller, key));
    }

    ToolResult resultOf(PaymentResult result) {
        return new ToolResult(responses.result(result), result.replayed());
    }
}
