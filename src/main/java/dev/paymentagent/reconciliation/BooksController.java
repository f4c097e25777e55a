package dev.paymentagent.reconciliation;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.processing.PaymentResponse;
import dev.paymentagent.processing.ResponseFactory;
import dev.paymentagent.web.NoFields;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which an operator keeps the ledger in step with the provider's books. */
@RestController
@Tag(name = "operations")
class BooksController {

    enum BooksStatus {
        NOT_COMPARED,
        AGREE,
        DIFFER
    }

    /** @param failedAt set if the latest try could not read the provider. {@code last} is then an earlier one */
    record BooksResponse(
            BooksStatus status,
            ScheduledComparison.@Nullable Comparison last,
            @Nullable Instant failedAt,
            @Nullable Instant nextAt) {}

    private final ScheduledComparison comparisons;
    private final AdoptionService adoptions;
    private final ResponseFactory responses;

    BooksController(ScheduledComparison comparisons, AdoptionService adoptions, ResponseFactory responses) {
        this.comparisons = comparisons;
        this.adoptions = adoptions;
        this.responses = responses;
    }

    @GetMapping("/reconciliation")
    @Operation(summary = "The last comparison of the ledger with the provider's books (operator)")
    BooksResponse getReconciliation() {
        ScheduledComparison.State state = comparisons.state();
        ScheduledComparison.Comparison last = state.last();
        BooksStatus status = last == null
                ? BooksStatus.NOT_COMPARED
                : last.unrepaired() == 0 ? BooksStatus.AGREE : BooksStatus.DIFFER;
        return new BooksResponse(
                status, last, state.failedAt(), comparisons.dueAt().orElse(null));
    }

    @PostMapping("/reconciliation")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Have the books compared now, in the background (operator)")
    BooksResponse startReconciliation(@RequestBody(required = false) NoFields body) {
        comparisons.requestRun();
        return getReconciliation();
    }

    @PostMapping("/payments/adopt")
    @Operation(summary = "Give a caller a charge that was made before this service (operator)")
    @ApiResponse(responseCode = "201", description = "The adopted charge.")
    @ApiResponse(responseCode = "200", description = "It had already been adopted for this caller.")
    ResponseEntity<PaymentResponse> adoptPayment(
            @AuthenticationPrincipal Caller operator, @Valid @RequestBody AdoptionService.Adoption request) {
        AdoptionService.Adopted adopted = adoptions.adopt(operator, request);
        return ResponseEntity.status(adopted.repeated() ? HttpStatus.OK : HttpStatus.CREATED)
                .header(HttpHeaders.LOCATION, "/payments/" + adopted.charge().id())
                .body(responses.payment(adopted.charge()));
    }
}
