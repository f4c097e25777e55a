package dev.paymentagent.batch;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.csv.CsvTable;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.ApprovalService;
import dev.paymentagent.web.FileBody;
import dev.paymentagent.web.NoFields;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** The routes of a payment run: send it, submit it, and decide it. */
@RestController
@Tag(name = "batches")
class BatchController {
    private static final String EXCEPT = "Rows' numbers, or their payments' ids.";

    /** A page's batches can have a thousand payments each. */
    private static final int MOST_ON_A_PAGE = 20;

    record BatchSubmission(
            @Schema(description = EXCEPT + " They are left out.")
            @JsonDeserialize(contentUsing = RowName.class)
            @Nullable
            List<String> except) {}

    record BatchApproval(
            @Schema(description = EXCEPT + " They are rejected.")
            @JsonDeserialize(contentUsing = RowName.class)
            @Nullable
            List<String> except,

            @NoCardNumber(sentence = true) @Nullable String reason,

            @Schema(description = "The batch's state_token as you saw it. If it has changed, the reply is 409.")
            @Nullable
            String stateToken) {}

    record BatchRejection(
            @NoCardNumber(sentence = true) @Nullable String reason) {}

    record BatchQuery(
            @Parameter(description = "A page has at most 20.") @PageLimit @Nullable
            Integer limit,

            @Pattern(regexp = "batch" + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    /** Takes a row's number with or without quotation marks. */
    public static final class RowName extends ValueDeserializer<String> {
        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.currentToken().isScalarValue()) {
                throw new InvalidInputException("must be a row's number or a payment's id");
            }
            return parser.getString().strip();
        }
    }

    private final BatchService service;
    private final BatchApprovalService decisions;
    private final BatchRepository batches;
    private final ApprovalService approvals;
    private final PaymentRepository payments;

    BatchController(
            BatchService service,
            BatchApprovalService decisions,
            BatchRepository batches,
            ApprovalService approvals,
            PaymentRepository payments) {
        this.service = service;
        this.decisions = decisions;
        this.batches = batches;
        this.approvals = approvals;
        this.payments = payments;
    }

    @PostMapping("/batches")
    @Operation(
            summary = "Check up to 1,000 payments, as CSV or JSON, and move no money (client)",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            required = true,
                            content = {
                                @Content(
                                        mediaType = "application/json",
                                        schema = @Schema(implementation = BatchReader.BatchRequest.class)),
                                @Content(mediaType = "text/csv", schema = @Schema(type = "string"))
                            }))
    @ApiResponse(responseCode = "201", description = "The draft, with each row's problems.")
    ResponseEntity<BatchResponse> createBatch(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        Batch draft = service.create(caller, FileBody.text(request, CsvTable.MAX_MEGABYTES));
        return ResponseEntity.status(HttpStatus.CREATED)
                .header(HttpHeaders.LOCATION, "/batches/" + draft.id())
                .body(show(draft, Map.of(), true));
    }

    @GetMapping("/batches/{id}")
    @Operation(summary = "Get a batch with its rows")
    BatchResponse getBatch(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return show(service.get(caller, id), Map.of(), true);
    }

    @GetMapping("/batches")
    @Operation(summary = "List batches, newest first")
    Page<BatchResponse> listBatches(@AuthenticationPrincipal Caller caller, @ParameterObject BatchQuery query) {
        return Page.of(
                Math.min(MOST_ON_A_PAGE, requireNonNullElse(query.limit(), MOST_ON_A_PAGE)),
                limit -> batches.newest(caller.confinedTo(), query.cursor(), limit),
                Batch::id,
                batch -> show(batch, Map.of(), false));
    }

    @PostMapping("/batches/{id}/submit")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Hold every row of your batch for approval; safe to repeat (client)")
    BatchResponse submitBatch(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @Valid @RequestBody(required = false) BatchSubmission request) {
        Batch draft = service.get(caller, id);
        return show(service.submit(caller, draft, rowsNamed(draft, request.except())), Map.of(), true);
    }

    @PostMapping("/batches/{id}/approve")
    @Operation(summary = "Approve the held rows of another caller's batch (approver)")
    BatchResponse approveBatch(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @Valid @RequestBody(required = false) BatchApproval request) {
        Batch batch = service.get(caller, id);
        String reason = Actor.of(caller.name(), request.reason()).reason();
        return show(
                batch,
                decisions.approve(caller, batch, rowsNamed(batch, request.except()), reason, request.stateToken()),
                true);
    }

    @PostMapping("/batches/{id}/reject")
    @Operation(summary = "Reject every row that has not been sent or exported (approver, operator)")
    BatchResponse rejectBatch(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @Valid @RequestBody(required = false) BatchRejection request) {
        Batch batch = service.get(caller, id);
        String reason = Actor.of(caller.name(), request.reason()).reason();
        decisions.cancel(batch, payment -> approvals.reject(caller, payment, reason));
        return show(batch, Map.of(), true);
    }

    @PostMapping("/batches/{id}/cancel")
    @Operation(summary = "Discard your draft, or withdraw every row that has not been sent or exported (client)")
    BatchResponse cancelBatch(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) NoFields body) {
        Batch batch = service.get(caller, id);
        if (!caller.name().equals(batch.caller())) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that made a batch can cancel it.");
        }
        if (batch.submittedAt() == null && !payments.anyHeldIn(id)) {
            return show(service.discard(batch), Map.of(), true);
        }
        decisions.cancel(batch, payment -> approvals.withdraw(caller.name(), payment.id()));
        return show(batch, Map.of(), true);
    }

    private BatchResponse show(Batch batch, Map<String, String> refusals, boolean withRows) {
        List<Payment> stored = payments.ofBatch(batch.id());
        return BatchResponse.of(
                batch,
                stored,
                payments.possibleCopiesIn(batch.id()),
                withRows ? decisions.tokenOf(stored) : null,
                refusals,
                withRows);
    }

    /** A name that matches no row is refused, because the row that was meant would otherwise be paid. */
    private static Set<Integer> rowsNamed(Batch batch, @Nullable List<String> names) {
        Map<String, Integer> rows = new HashMap<>();
        batch.rows().forEach(row -> rows.put(String.valueOf(row.row()), row.row()));
        batch.lines().paymentIds().forEach((row, paymentId) -> rows.put(paymentId, row));
        return requireNonNullElse(names, List.<String>of()).stream()
                .map(name -> Optional.ofNullable(rows.get(name))
                        .orElseThrow(() -> new InvalidInputException(
                                "except must list only this batch's rows, by number from 1 or by payment_id")))
                .collect(Collectors.toSet());
    }
}
