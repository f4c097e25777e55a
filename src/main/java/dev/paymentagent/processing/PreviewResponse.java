package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.run.Run;
import org.jspecify.annotations.Nullable;

/** What a request would do. A preview moves no money. */
record PreviewResponse(
        Action decision,
        @JsonUnwrapped DecisionResponse reading,
        @JsonUnwrapped QuestionResponse question,
        @JsonInclude(NON_NULL) @Nullable String payeeName,
        @JsonInclude(NON_NULL) @Nullable String similarTo,
        Charged charged,
        @JsonProperty("final") boolean isFinal,
        String runId,
        String provider) {

    public enum Action {
        PAY,
        HOLD,
        CLARIFY,
        REFUSE,
        ANSWER
    }

    public static PreviewResponse of(Run run, @Nullable String similarTo, String provider) {
        Decision decision = requireNonNull(run.decision());
        Action action = switch (decision.outcome().kind()) {
            case PAY -> Action.PAY;
            case HOLD -> Action.HOLD;
            case CLARIFY -> Action.CLARIFY;
            case REFUSE, STOP, PAUSE -> Action.REFUSE;
            case ANSWER -> Action.ANSWER;
        };
        Payee payee = decision.outcome() instanceof Outcome.Payable payable
                ? payable.intent().payee()
                : null;
        return new PreviewResponse(
                action,
                DecisionResponse.of(decision),
                requireNonNullElse(QuestionResponse.of(decision), QuestionResponse.NONE),
                payee == null ? null : payee.name(),
                similarTo,
                Charged.NO,
                true,
                run.id(),
                provider);
    }
}
