package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.ledger.MovedAmounts;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.web.IdempotencyKeyHeader;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;

/** Turns results and stored payments into the API's records, and gives each result its HTTP status and headers. */
@Component
public class ResponseFactory {

    private final PaymentMessages messages;
    private final PaymentProvider provider;
    private final CallerRegistry callers;
    private final ApprovalStates states;

    ResponseFactory(PaymentMessages messages, PaymentProvider provider, CallerRegistry callers, ApprovalStates states) {
        this.messages = messages;
        this.provider = provider;
        this.callers = callers;
        this.states = states;
    }

    /** For a request that may move money: 201 if it has, 202 if it still may, and 200 if it was a question. */
    ResponseEntity<ResultResponse> ofAttempt(PaymentResult result) {
        if (!result.isFinal()) {
            return entity(result, HttpStatus.ACCEPTED);
        }
        return entity(result, result instanceof PaymentResult.Accepted ? HttpStatus.CREATED : HttpStatus.OK);
    }

    /** For a request that changes a payment or a run, and sends nothing to the provider. */
    public ResponseEntity<ResultResponse> ofChange(PaymentResult result) {
        return entity(result, HttpStatus.OK);
    }

    public ResultResponse result(PaymentResult result) {
        if (result instanceof PaymentResult.Accepted accepted) {
            return new ResultResponse.WithPayment(
                    payment(accepted.payment()),
                    DocumentResponse.of(accepted.decision()),
                    Safeguards.of(accepted.decision()));
        }
        if (result instanceof PaymentResult.NoPayment run) {
            ResultResponse.RunStatus status = switch (run.status()) {
                case ANSWERED -> ResultResponse.RunStatus.ANSWERED;
                case PAUSED -> ResultResponse.RunStatus.PAUSED;
                case CANCELLED -> ResultResponse.RunStatus.CANCELLED;
            };
            Explanation explanation = run.decision() == null ? null : Explanation.of(run.decision());
            return new ResultResponse.WithoutPayment(
                    run.runId(), status, run.charged(), run.isFinal(), run.message(), explanation, provider.name());
        }
        PaymentResult.Problem problem = (PaymentResult.Problem) result;
        ErrorDetail error = problem.error();
        ProblemResponse response = new ProblemResponse(
                error.code(),
                error.detail(),
                problem.charged(),
                problem.isFinal(),
                error.retryable(),
                subjectOf(problem));
        response.retryAfter(error.retryAfter());
        return response;
    }

    /** The payment as its own caller may see it. */
    public PaymentResponse payment(Payment payment) {
        return payment(
                payment,
                payment.similarTo() == null
                        ? null
                        : callers.named(payment.terms().caller()).orElse(null));
    }

    public PaymentResponse payment(Payment payment, @Nullable Caller reader) {
        return payment(payment, reader, null);
    }

    PaymentResponse payment(Payment payment, @Nullable Caller reader, @Nullable MovedAmounts moved) {
        Payment.Similar similar = payment.similarTo();
        return PaymentResponse.of(
                payment,
                messages.messageOf(payment),
                provider.name(),
                similar == null || reader == null ? null : similar.idFor(reader),
                states.of(payment),
                moved);
    }

    public PreviewResponse preview(Preview preview) {
        return PreviewResponse.of(preview.run(), preview.similarTo(), provider.name());
    }

    private ResponseEntity<ResultResponse> entity(PaymentResult result, HttpStatus success) {
        ResultResponse body = result(result);
        ResponseEntity.BodyBuilder response = body instanceof ProblemResponse problem
                ? ResponseEntity.status(problem.getStatus()).headers(problem.headers())
                : ResponseEntity.status(success);
        if (result instanceof PaymentResult.Accepted accepted) {
            response.header(
                    HttpHeaders.LOCATION, "/payments/" + accepted.payment().id());
        }
        if (result.replayed()) {
            response.header(IdempotencyKeyHeader.REPLAYED, "true");
        }
        return response.body(body);
    }

    private ProblemResponse.Subject subjectOf(PaymentResult.Problem problem) {
        if (problem instanceof PaymentResult.PaymentProblem about) {
            Payment payment = about.payment();
            String declineCode = problem.error().code() == ErrorCode.DECLINED
                    ? payment.result().code()
                    : null;
            return new ProblemResponse.Subject(
                    about.runId(),
                    payment.id(),
                    null,
                    payment(payment),
                    payment.terms().source().decidedBy(),
                    declineCode,
                    payment.result().providerError(),
                    null,
                    DocumentResponse.of(about.decision()),
                    Safeguards.of(about.decision()),
                    provider.name());
        }
        Decision decision = problem instanceof PaymentResult.RunProblem run ? run.decision() : null;
        String earlierPaymentId = decision != null && decision.outcome() instanceof Outcome.Refuse refusal
                ? refusal.earlierPaymentId()
                : null;
        return new ProblemResponse.Subject(
                problem.runId(),
                earlierPaymentId,
                problem.error().code() == ErrorCode.DUPLICATE_PAYMENT ? earlierPaymentId : null,
                null,
                decision == null ? null : decision.decidedBy(),
                null,
                null,
                QuestionResponse.of(decision),
                DocumentResponse.of(decision),
                Safeguards.of(decision),
                provider.name());
    }
}
