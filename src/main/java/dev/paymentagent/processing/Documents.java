package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.circuit.StateReport;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentTerms;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.support.ErrorCode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** The JSON shapes of the API. */
@Component
public class Documents {

    private final PaymentMessages messages;
    private final PaymentRepository payments;
    private final String provider;

    Documents(PaymentMessages messages, PaymentRepository payments, PaymentProvider provider) {
        this.payments = payments;
        this.messages = messages;
        this.provider = provider.name();
    }

    public Map<String, @Nullable Object> reply(PaymentResult reply) {
        Map<String, @Nullable Object> document = reply.code() != null ? problem(reply) : success(reply);
        Decision decision = reply.decision();
        if (reply.code() != null && reply.payment() != null) {
            document.put("payment_id", reply.payment().id());
            document.put("payment", payment(reply.payment()));
            document.put("decided_by", reply.payment().terms().decidedBy());
            if (reply.code() == ErrorCode.DECLINED) {
                document.put("decline_code", reply.payment().code());
            }
            addProviderError(document, reply.payment());
        }
        if (decision != null) {
            if (decision.ruling().earlierPaymentId() != null) {
                document.put("payment_id", decision.ruling().earlierPaymentId());
            }
            explain(document, decision);
        }
        document.put("provider", provider);
        return document;
    }

    /** An RFC 9457 problem document. */
    public static Map<String, @Nullable Object> problem(PaymentResult reply) {
        ErrorCode code = requireNonNull(reply.code());
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("type", "about:blank");
        document.put("title", HttpStatus.valueOf(code.httpStatus()).getReasonPhrase());
        document.put("status", code.httpStatus());
        document.put("code", code);
        document.put("detail", reply.message());
        document.put("charged", reply.charged());
        document.put("final", reply.isFinal());
        document.put("retryable", reply.retryable());
        if (reply.runId() != null) {
            document.put("run_id", reply.runId());
        }
        if (reply.retryAfter() != null) {
            document.put("retry_after_seconds", wholeSeconds(reply.retryAfter()));
        }
        return document;
    }

    /** Never zero, which would invite a client to retry without a pause. */
    public static long wholeSeconds(Duration wait) {
        return Math.max(1, StateReport.secondsRoundedUp(wait));
    }

    public Map<String, @Nullable Object> payment(Payment payment) {
        PaymentTerms terms = payment.terms();
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("id", payment.id());
        document.put("run_id", terms.runId());
        document.put("status", payment.status());
        document.put("charged", payment.status().charged());
        document.put("final", payment.status().isFinal());
        document.put("amount", terms.money().amount());
        document.put("currency", terms.money().currency());
        document.put("payee", terms.payee());
        document.put("reference", terms.reference());
        document.put("message", messages.messageOf(payment));
        document.put("provider", provider);
        document.put("decided_by", terms.decidedBy());
        document.put("created_at", payment.createdAt());
        document.put("kind", terms.kind());
        document.put("caller", terms.caller());
        document.put("customer", terms.payer().customer());
        document.put("refunded", payment.refunded().amount());
        if (terms.kind() == PaymentKind.CHARGE) {
            document.put("refund_pending", payment.refundPending().amount());
            document.put("refundable", payment.summary().refundable().amount());
        }
        document.put("flagged", payment.tracking().flagged());
        Optional.ofNullable(terms.payeeName()).ifPresent(name -> document.put("payee_name", name));
        Optional.ofNullable(terms.destination()).ifPresent(account -> document.put("destination", account));
        Optional.ofNullable(terms.refundOf()).ifPresent(charge -> document.put("refund_of", charge));
        Optional.ofNullable(payment.providerId()).ifPresent(id -> document.put("provider_id", id));
        Optional.ofNullable(payment.hold()).ifPresent(hold -> document.put("hold", hold));
        Optional.ofNullable(payment.review()).ifPresent(review -> document.put("review", review));
        Optional.ofNullable(payment.resolution()).ifPresent(resolution -> document.put("resolution", resolution));
        addProviderError(document, payment);
        if (payment.code() != null && payment.status().isFinal()) {
            document.put(payment.status() == PaymentStatus.DECLINED ? "decline_code" : "cause", payment.code());
        }
        return document;
    }

    public Map<String, @Nullable Object> preview(Run run) {
        Decision decision = requireNonNull(run.decision());
        Outcome.Kind outcome = decision.ruling().outcome();
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        boolean braked = outcome == Outcome.Kind.STOP || outcome == Outcome.Kind.PAUSE;
        document.put("decision", braked ? Outcome.Kind.REFUSE : outcome);
        document.put("message", decision.ruling().message());
        document.put("order", decision.order() == null ? null : order(decision.order()));
        Optional.ofNullable(decision.ruling().intent())
                .map(Intent::payee)
                .ifPresent(payee -> document.put("payee_name", payee.name()));
        document.put("charged", Charged.NO);
        document.put("final", true);
        document.put("run_id", run.id());
        document.put("provider", provider);
        explain(document, decision);
        return document;
    }

    public Map<String, @Nullable Object> run(Run run) {
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("id", run.id());
        document.put("parent_id", run.origin().parentId());
        document.put("caller", run.origin().caller());
        document.put("entrance", run.origin().entrance());
        document.put("goal", run.goal());
        document.put("outcome", run.outcome());
        document.put("payment_id", run.paymentId());
        document.put("cost_usd", run.spent().costUsd());
        document.put("tokens", run.spent().tokens());
        document.put("trace_id", run.origin().traceId());
        document.put("created_at", run.createdAt());
        document.put("expires_at", run.expiresAt());
        if (run.paymentId() != null && run.outcome() != RunOutcome.SUCCEEDED) {
            addProviderError(document, payments.get(run.paymentId()));
        }
        Decision decision = run.decision();
        if (decision != null) {
            document.put("message", decision.ruling().message());
            document.put("order", decision.order() == null ? null : order(decision.order()));
            explain(document, decision);
        }
        return document;
    }

    private Map<String, @Nullable Object> success(PaymentResult reply) {
        if (reply.payment() != null) {
            return payment(reply.payment());
        }
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("run_id", reply.runId());
        document.put("status", !reply.isFinal() ? "paused" : reply.decision() == null ? "cancelled" : "answered");
        document.put("charged", reply.charged());
        document.put("final", reply.isFinal());
        document.put("message", reply.message());
        return document;
    }

    private static void addProviderError(Map<String, @Nullable Object> document, Payment payment) {
        Optional.ofNullable(payment.providerError()).ifPresent(error -> document.put("provider_error", error));
    }

    private static void explain(Map<String, @Nullable Object> document, Decision decision) {
        document.put("decided_by", decision.decidedBy());
        if (decision.ruling().outcome() == Outcome.Kind.ANSWER) {
            document.put("payments", decision.ruling().payments());
        }
        if (!decision.breakers().isEmpty()) {
            document.put("breakers", decision.breakers());
        }
        if (decision.fallback() != null) {
            document.put("fallback", decision.fallback());
        }
    }

    private static Map<String, @Nullable Object> order(Order order) {
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("amount", order.money().amount());
        document.put("currency", order.money().currency());
        document.put("payee", order.payee());
        return document;
    }
}
