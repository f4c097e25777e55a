package dev.paymentagent.web;

import dev.paymentagent.api.Documents;
import dev.paymentagent.api.Reads;
import dev.paymentagent.cashier.Approvals;
import dev.paymentagent.cashier.Intake;
import dev.paymentagent.cashier.Resolutions;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Fields;
import dev.paymentagent.settings.Caller;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which a person decides about a payment. */
@RestController
class ReviewController {

    private final Reads reads;
    private final Approvals approvals;
    private final Resolutions resolutions;
    private final Documents documents;

    ReviewController(Reads reads, Approvals approvals, Resolutions resolutions, Documents documents) {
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
        Fields fields = Fields.of(Bodies.json(request), "status", "reason");
        PaymentStatus status = Words.parse(PaymentStatus.class, "status", fields.requiredText("status"));
        String reason = Intake.masked("reason", fields.requiredText("reason"));
        return Responses.ofChange(resolutions.resolve(caller, reads.payment(caller, id), status, reason), documents);
    }

    private static @Nullable String reason(HttpServletRequest request) {
        String reason = Fields.of(Bodies.optionalJson(request), "reason").text("reason");
        return reason == null ? null : Intake.masked("reason", reason);
    }
}
