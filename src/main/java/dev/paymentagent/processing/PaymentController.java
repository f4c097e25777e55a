package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Query;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PaymentController {

    private final Desk desk;
    private final Reads reads;
    private final PaymentRepository payments;
    private final Documents documents;

    PaymentController(Desk desk, Reads reads, PaymentRepository payments, Documents documents) {
        this.desk = desk;
        this.reads = reads;
        this.payments = payments;
        this.documents = documents;
    }

    @PostMapping("/payments")
    ResponseEntity<byte[]> pay(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        PaymentResult reply =
                desk.pay(caller, Entrance.REST, Bodies.idempotencyKey(request), Bodies.jsonOrInstruction(request));
        return Responses.ofAttempt(reply, documents);
    }

    @PostMapping("/payments/preview")
    ResponseEntity<byte[]> preview(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        return Responses.ok(documents.preview(desk.preview(caller, Bodies.jsonOrInstruction(request))));
    }

    @PostMapping("/payments/{id}/refunds")
    ResponseEntity<byte[]> refund(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        PaymentResult reply =
                desk.refund(caller, Entrance.REST, Bodies.idempotencyKey(request), id, Bodies.optionalJson(request));
        return Responses.ofAttempt(reply, documents);
    }

    @GetMapping("/payments/{id}")
    ResponseEntity<byte[]> get(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return Responses.ok(documents.payment(reads.payment(caller, id)));
    }

    @GetMapping("/payments")
    ResponseEntity<byte[]> list(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        Query query = new Query(request, "status", "reference", "flagged", "limit", "cursor");
        PaymentRepository.Filter filter = new PaymentRepository.Filter(
                caller.confinedTo(),
                query.constant("status", PaymentStatus.class),
                query.text("reference"),
                query.bool("flagged"),
                query.cursor("pay"));
        return Responses.ok(query.page(limit -> payments.list(filter, limit), Payment::id, documents::payment));
    }
}
