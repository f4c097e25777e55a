package dev.paymentagent.processing.approval;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.Documents;
import dev.paymentagent.processing.Reads;
import dev.paymentagent.processing.RequestParser;
import dev.paymentagent.processing.reconciliation.ResolutionService;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which a person decides about a payment. */
@RestController
class ApprovalController {

    private final Reads reads;
    private final ApprovalService approvals;
    private final ResolutionService resolutions;
    private final Documents documents;

    ApprovalController(Reads reads, ApprovalService approvals, ResolutionService resolutions, Documents documents) {
        this.reads = reads;
        this.approvals = approvals;
        this.resolutions = resolutions;
        this.documents = documents;
    }

    @PostMapping("/payments/{id}/approve")
    ResponseEntity<byte[]> approve(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        return Responses.ofAttempt(approvals.approve(caller, reads.payment(caller, id), reason(request)), documents);
    }

    @PostMapping("/payments/{id}/reject")
    ResponseEntity<byte[]> reject(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        return Responses.ofChange(approvals.reject(caller, reads.payment(caller, id), reason(request)), documents);
    }

    @PostMapping("/payments/{id}/resolve")
    ResponseEntity<byte[]> resolve(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        JsonFields fields = JsonFields.of(Bodies.json(request), "status", "reason");
        PaymentStatus status = EnumNames.parse(PaymentStatus.class, "status", fields.requiredText("status"));
        String reason = RequestParser.masked("reason", fields.requiredText("reason"));
        return Responses.ofChange(resolutions.resolve(caller, reads.payment(caller, id), status, reason), documents);
    }

    private static @Nullable String reason(HttpServletRequest request) {
        String reason = JsonFields.of(Bodies.optionalJson(request), "reason").text("reason");
        return reason == null ? null : RequestParser.masked("reason", reason);
    }
}
