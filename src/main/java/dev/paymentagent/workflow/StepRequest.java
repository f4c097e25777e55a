package dev.paymentagent.workflow;

import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.processing.PaymentRequest;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** One step of a new workflow. Its payment is validated separately, so that an error can name the step. */
@Schema(description = "An `id`, the ids of the steps that it comes `after`, and the fields of a PaymentRequest.")
record StepRequest(
        @NotNull @Pattern(regexp = ID, message = ID_RULE) @NoCardNumber
        String id,

        @Size(max = WorkflowRequest.MAX_STEPS, message = "must be an array of at most {max} strings") @Nullable
        List<@Pattern(regexp = ID, message = ID_RULE) @NoCardNumber String> after,

        @JsonDeserialize(using = RequestText.AnyLength.class)
        @Schema(maxLength = PaymentRequest.MAX_INSTRUCTION)
        @Nullable
        String instruction,

        @Nullable BigDecimal amount,
        @Nullable String currency,
        @Nullable String payee,
        @Nullable String reference,
        @Nullable String invoiceNumber,
        @Nullable String memo,

        @JsonDeserialize(using = RequestText.NoLookAlikes.class) @Nullable
        String customer,

        @Nullable String paymentMethod,
        @Nullable String paymentMethodType,
        @Nullable String mandate,
        @Nullable OffsetDateTime payAt,
        @Nullable String waitUpTo,

        @JsonDeserialize(contentUsing = RequestText.AnyLength.class) @Nullable
        Map<String, String> metadata) {

    private static final String ID = "\\P{C}{1,64}";
    private static final String ID_RULE = "must be at most 64 printable characters";

    List<String> dependencies() {
        return after == null ? List.of() : after.stream().distinct().toList();
    }

    PaymentRequest payment() {
        return new PaymentRequest(
                instruction,
                amount,
                currency,
                payee,
                reference,
                invoiceNumber,
                memo,
                null,
                customer,
                paymentMethod,
                paymentMethodType,
                mandate,
                null,
                payAt,
                waitUpTo,
                metadata);
    }
}
