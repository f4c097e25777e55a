package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.web.ApiProblem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The routes that answer a question or confirm a preview, and find what came of it. */
@RestController
@Tag(name = "runs")
class ConversationController {

    private final ConversationService conversations;
    private final ResponseFactory responses;

    ConversationController(ConversationService conversations, ResponseFactory responses) {
        this.conversations = conversations;
        this.responses = responses;
    }

    @PostMapping("/runs/{id}/answer")
    @Operation(summary = "Answer your run's question, or confirm your preview. It needs no Idempotency-Key (client)")
    @MayMoveMoney
    ResponseEntity<ResultResponse> answerRun(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, @Valid @RequestBody AnswerRequest answer) {
        return responses.ofAttempt(conversations.answer(caller, Entrance.REST, id, answer));
    }

    @PostMapping("/runs/{id}/answer/preview")
    @Operation(summary = "Show what an answer would do, and move no money (client)")
    PreviewResponse previewAnswer(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, @Valid @RequestBody AnswerRequest answer) {
        return responses.preview(conversations.preview(caller, id, answer));
    }

    @GetMapping("/runs/{id}/payment")
    @Operation(
            summary =
                    "Get the payment that this run's conversation has made. A 404 does not rule out a request that is on its way")
    PaymentResponse getPaymentOfRun(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return responses.payment(conversations
                .paymentOf(caller, id)
                .orElseThrow(() -> new ApiProblem(
                                ErrorCode.NOT_FOUND, "This conversation has no payment so far.", Charged.UNKNOWN)
                        .toException()));
    }
}
