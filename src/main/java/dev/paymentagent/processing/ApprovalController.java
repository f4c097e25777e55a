package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.ledger.Payment;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which an approver decides a held payment. */
@RestController
@Tag(name = "reviews")
class ApprovalController {

    record Reason(@NoCardNumber(sentence = true) @Nullable String reason) {}

    record Approval(
            @NoCardNumber(sentence = true) @Nullable String reason,

            @Schema(description = "The payment's state_token as you saw it. If it has changed, the reply is 409.")
            @Nullable
            String stateToken) {}

    private final PaymentQueryService payments;
    private final ApprovalService approvals;
    private final ResponseFactory responses;

    ApprovalController(PaymentQueryService payments, ApprovalService approvals, ResponseFactory responses) {
        this.payments = payments;
        this.approvals = approvals;
        this.responses = responses;
    }

    /** Runs before the body is read, so that an unknown payment is a 404 whatever was sent. */
    @ModelAttribute
    Payment payment(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return payments.get(caller, id);
    }

    @PostMapping("/payments/{id}/approve")
    @Operation(summary = "Approve and send another caller's held payment (approver)")
    @MayMoveMoney
    ResponseEntity<ResultResponse> approve(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @Valid @RequestBody(required = false) Approval approval) {
        return responses.ofAttempt(
                approvals.approve(caller, payment(caller, id), masked(approval.reason()), approval.stateToken()));
    }

    @PostMapping("/payments/{id}/reject")
    @Operation(summary = "Reject a held payment (approver, operator)")
    ResponseEntity<ResultResponse> reject(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @Valid @RequestBody(required = false) Reason reason) {
        return responses.ofChange(approvals.reject(caller, payment(caller, id), masked(reason.reason())));
    }

    private static @Nullable String masked(@Nullable String reason) {
        return reason == null ? null : Redaction.ofCardNumbers(reason);
    }
}
