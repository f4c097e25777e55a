package dev.paymentagent.processing;

import dev.paymentagent.json.RequestText;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PlainTextField;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Pattern;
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

        @Schema(
                description =
                        "The id of this run, or of the last payment that you know of. A similar payment since then makes the reply 409.")
        @Pattern(regexp = "^(run|pay)" + Page.CURSOR, message = "must be the id of a run or a payment")
        @Nullable
        String unlessRepeatedSince) {

    @AssertTrue(message = "choice or text is required, but not both")
    boolean isGivenOnce() {
        return (choice == null) != (text == null);
    }
}
