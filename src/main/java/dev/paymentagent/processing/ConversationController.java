package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.processing.api.AnswerRequest;
import dev.paymentagent.processing.api.MayMoveMoney;
import dev.paymentagent.processing.api.ResultResponse;
import dev.paymentagent.run.Entrance;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The route that answers a question, or confirms a preview. */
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
}
