package dev.paymentagent.processing;

import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.ProviderOptions;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An order to refund any charge. It must say how much. */
@Schema(description = "Either `amount`, or `full`.")
public record ChargeRefundRequest(
        @Schema(description = "The provider's id for the charge, or ours.") @NotNull @NoCardNumber
        String charge,

        @Nullable BigDecimal amount,

        @Schema(description = "Refund all that is left.") @Nullable
        Boolean full,

        ProviderOptions.@Nullable RefundReason reason,

        @Schema(description = "If false, you pay the refund and the charge's payee keeps its money. true, if absent.")
        @Nullable
        Boolean reverseTransfer,

        @NoCardNumber @Nullable String reference,
        @NoCardNumber @Nullable String memo,

        @Schema(description = "If it needs approval, accept it for that even while the payment circuit is open.")
        @Nullable
        Boolean holdDuringOutage,

        @Schema(description = PAY_AT) @Nullable OffsetDateTime payAt,

        @Schema(description = WAIT_UP_TO, example = "PT2H") @Nullable
        String waitUpTo)
        implements WaitFields {

    @AssertTrue(message = "amount or \"full\": true is required, but not both")
    boolean isAmountGivenOnce() {
        return (amount == null) == Boolean.TRUE.equals(full);
    }

    RefundRequest refund() {
        return new RefundRequest(amount, reference, memo, holdDuringOutage, payAt, waitUpTo);
    }

    ProviderOptions options() {
        return new ProviderOptions(Map.of(), reason, Boolean.FALSE.equals(reverseTransfer));
    }
}
