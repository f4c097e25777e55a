package dev.paymentagent.processing;

import dev.paymentagent.json.RequestText;
import dev.paymentagent.web.PlainTextField;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.AssertTrue;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** The answer to a run's question, or the confirmation of a preview. */
@PlainTextField("text")
@Schema(description = "Either `choice` or `text`.")
public record AnswerRequest(
        @Schema(description = "The id of one of the run's choices.") @Nullable
        String choice,

        @JsonDeserialize(using = RequestText.AnyLength.class)
        @Schema(maxLength = PaymentRequest.MAX_INSTRUCTION)
        @Nullable
        String text,

        @Schema(description = "Refuse it with 409 if a similar payment has been made since this run.") @Nullable
        Boolean unlessRepeated) {

    public AnswerRequest(@Nullable String choice, @Nullable String text) {
        this(choice, text, null);
    }

    @AssertTrue(message = "choice or text is required, but not both")
    boolean isGivenOnce() {
        return (choice == null) != (text == null);
    }
}
