package dev.paymentagent.reconciliation;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.processing.PaymentQueryService;
import dev.paymentagent.processing.ResponseFactory;
import dev.paymentagent.processing.ResultResponse;
import dev.paymentagent.web.NoFields;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which an operator has a payment checked, or settles one that the reconciler could not. */
@RestController
@Tag(name = "reviews")
class ResolutionController {

    record Resolution(
            @NotNull PaymentStatus status,
            @NotNull @NoCardNumber(sentence = true) String reason) {}

    private final PaymentQueryService payments;
    private final ResolutionService resolutions;
    private final ResponseFactory responses;

    ResolutionController(PaymentQueryService payments, ResolutionService resolutions, ResponseFactory responses) {
        this.payments = payments;
        this.resolutions = resolutions;
        this.responses = responses;
    }

    @PostMapping("/payments/{id}/resolve")
    @Operation(summary = "Settle a flagged pending payment by hand, or clear a settled one's flag (operator)")
    ResponseEntity<ResultResponse> resolve(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, @Valid @RequestBody Resolution request) {
        String reason = Redaction.ofCardNumbers(request.reason());
        return responses.ofChange(resolutions.resolve(caller, payments.get(caller, id), request.status(), reason));
    }

    @PostMapping("/payments/{id}/check")
    @Operation(summary = "Ask the provider about a payment now (operator)")
    ResponseEntity<ResultResponse> checkPayment(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) NoFields body) {
        return responses.ofChange(resolutions.check(payments.get(caller, id)));
    }
}
