package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Movements;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import dev.paymentagent.web.Upload;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The routes about payments that move no money. */
@RestController
@Tag(name = "payments")
class PaymentQueryController {

    record PaymentQuery(
            @PageLimit @Nullable Integer limit,

            @Pattern(regexp = "pay" + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    private final PaymentQueryService queries;
    private final PaymentService payments;
    private final SubmissionFactory submissions;
    private final ResponseFactory responses;
    private final ChargeFinder charges;
    private final Movements movements;

    PaymentQueryController(
            PaymentQueryService queries,
            PaymentService payments,
            SubmissionFactory submissions,
            ResponseFactory responses,
            ChargeFinder charges,
            Movements movements) {
        this.queries = queries;
        this.payments = payments;
        this.submissions = submissions;
        this.responses = responses;
        this.charges = charges;
        this.movements = movements;
    }

    @GetMapping("/payments/{id}")
    @Operation(summary = "Get a payment, whatever its status")
    PaymentResponse getPayment(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return responses.payment(queries.get(caller, id), caller);
    }

    @GetMapping("/payments")
    @Operation(summary = "List payments and refunds, newest first")
    Page<PaymentResponse> listPayments(
            @AuthenticationPrincipal Caller caller,
            @ParameterObject PaymentFilter filter,
            @ParameterObject PaymentQuery query) {
        Page<Payment> page = Page.of(
                query.limit(),
                limit -> queries.list(caller, filter, query.cursor(), limit),
                Payment::id,
                payment -> payment);
        Map<String, Movements.Total> moved =
                filter.byMovement() || filter.countsIn() != null ? movements.of(page.data(), filter) : Map.of();
        return new Page<>(
                page.data().stream()
                        .map(payment -> responses.payment(
                                payment,
                                caller,
                                moved.containsKey(payment.id())
                                        ? moved.get(payment.id()).amounts()
                                        : null))
                        .toList(),
                page.nextCursor());
    }

    @PostMapping("/payments/preview")
    @Operation(summary = "Show how a request would be read, and move no money (client)")
    PreviewResponse previewPayment(@AuthenticationPrincipal Caller caller, @Valid @RequestBody PaymentRequest request) {
        return responses.preview(payments.preview(submissions.preview(caller, request)));
    }

    @PostMapping(path = "/payments/preview", consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    @Hidden
    PreviewResponse previewUpload(@AuthenticationPrincipal Caller caller, @Upload PaymentRequest request) {
        return previewPayment(caller, request);
    }

    @GetMapping("/charges")
    @Operation(summary = "Find the paid charges that you may refund, by e-mail address, customer or order")
    ChargeResponse.Charges findCharges(@AuthenticationPrincipal Caller caller, @ParameterObject ChargeQuery query) {
        return charges.search(caller, query);
    }

    @PostMapping("/refunds/preview")
    @Operation(summary = "Show what a refund of any charge would do, and neither adopt it nor move money (client)")
    PreviewResponse previewChargeRefund(
            @AuthenticationPrincipal Caller caller, @Valid @RequestBody ChargeRefundRequest request) {
        return responses.preview(payments.preview(submissions.refund(caller, Entrance.PREVIEW, null, request)));
    }

    @PostMapping("/payments/{id}/refunds/preview")
    @Operation(summary = "Show what a refund would do, and move no money (client)")
    PreviewResponse previewRefund(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @Valid @RequestBody(required = false) RefundRequest request) {
        return responses.preview(payments.preview(submissions.refundPreview(caller, id, request)));
    }
}
