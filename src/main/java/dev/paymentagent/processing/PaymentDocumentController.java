package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.document.DocumentRepository;
import dev.paymentagent.document.KeptDocument;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.web.Download;
import dev.paymentagent.web.RequestBodies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The routes that show the document that a payment pays, or that a preview has read. */
@RestController
@Tag(name = "payments")
class PaymentDocumentController {
    private static final Map<String, String> ENDINGS =
            Map.of("application/pdf", ".pdf", "image/png", ".png", "image/jpeg", ".jpg", "message/rfc822", ".eml");

    private final PaymentQueryService payments;
    private final DocumentRepository documents;
    private final RunQueryService runs;

    PaymentDocumentController(PaymentQueryService payments, DocumentRepository documents, RunQueryService runs) {
        this.payments = payments;
        this.documents = documents;
        this.runs = runs;
    }

    @GetMapping("/payments/{id}/document")
    @Operation(summary = "Download a payment's document, exactly as it was sent")
    @ApiResponse(
            responseCode = "200",
            description = "The file.",
            content = @Content(mediaType = "*/*", schema = @Schema(type = "string", format = "binary")))
    ResponseEntity<byte[]> downloadDocument(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        KeptDocument document = getDocumentText(caller, id);
        RequestBodies.reserve(document.bytes());
        return Download.of(
                id + ENDINGS.getOrDefault(document.mediaType(), ".txt"),
                document.mediaType(),
                documents.content(document.sha256()).orElseThrow(PaymentDocumentController::none));
    }

    @GetMapping("/payments/{id}/document/text")
    @Operation(summary = "Get the text that was read in a payment's document")
    KeptDocument getDocumentText(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return Optional.of(payments.get(caller, id).terms())
                .filter(terms -> caller.mayRead(terms.caller()))
                .map(terms -> terms.labels().document())
                .flatMap(paid -> documents.find(paid.sha256()))
                .orElseThrow(PaymentDocumentController::none);
    }

    @GetMapping("/runs/{id}/document/text")
    @Operation(summary = "Get the text that was read in a run's document, as for a preview")
    KeptDocument getRunDocumentText(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return Optional.ofNullable(runs.get(caller, id).decision())
                .map(Decision::document)
                .flatMap(read -> documents.find(read.sha256()))
                .orElseThrow(PaymentDocumentController::none);
    }

    private static RefusedException none() {
        return new RefusedException(
                ErrorCode.NOT_FOUND,
                "No document is kept for it. It had none, its document gave a card number, or the document was erased or is older than the retention.");
    }
}
