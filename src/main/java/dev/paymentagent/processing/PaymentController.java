package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.web.IdempotencyKeyHeader;
import dev.paymentagent.web.Upload;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The routes that move money. {@link PaymentRefusalHandler} answers when one of them is given a bad request. */
@RestController
@Tag(name = "payments")
class PaymentController {

    private final PaymentService payments;
    private final SubmissionFactory submissions;
    private final ResponseFactory responses;

    PaymentController(PaymentService payments, SubmissionFactory submissions, ResponseFactory responses) {
        this.payments = payments;
        this.submissions = submissions;
        this.responses = responses;
    }

    @PostMapping("/payments")
    @Operation(summary = "Pay, by instruction or by fields (client)")
    @MayMoveMoney
    ResponseEntity<ResultResponse> pay(
            @AuthenticationPrincipal Caller caller,
            @IdempotencyKeyHeader @Nullable String key,
            @Valid @RequestBody PaymentRequest request) {
        PaymentResult result = payments.submit(submissions.payment(caller, Entrance.REST, key, request));
        return responses.ofAttempt(result);
    }

    @PostMapping(path = "/payments", consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    @Hidden
    ResponseEntity<ResultResponse> payUpload(
            @AuthenticationPrincipal Caller caller,
            @IdempotencyKeyHeader @Nullable String key,
            @Upload PaymentRequest request) {
        return pay(caller, key, request);
    }

    @PostMapping("/refunds")
    @Operation(summary = "Refund any charge, even one that was made elsewhere (client)")
    @MayMoveMoney
    ResponseEntity<ResultResponse> refundCharge(
            @AuthenticationPrincipal Caller caller,
            @IdempotencyKeyHeader @Nullable String key,
            @Valid @RequestBody ChargeRefundRequest request) {
        return responses.ofAttempt(payments.submit(submissions.refund(caller, Entrance.REST, key, request)));
    }

    @PostMapping("/payments/{id}/refunds")
    @Operation(summary = "Refund part of a payment, or all that is left (client)")
    @MayMoveMoney
    ResponseEntity<ResultResponse> refund(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @IdempotencyKeyHeader @Nullable String key,
            @Valid @RequestBody(required = false) RefundRequest request) {
        PaymentResult result = payments.submit(submissions.refund(caller, Entrance.REST, key, id, request));
        return responses.ofAttempt(result);
    }
}
