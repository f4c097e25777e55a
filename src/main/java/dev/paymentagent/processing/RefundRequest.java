package dev.paymentagent.processing;

import dev.paymentagent.language.NoCardNumber;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** An order to refund. With no amount, it refunds all that is left. */
public record RefundRequest(
        @Nullable BigDecimal amount,
        @NoCardNumber @Nullable String reference,
        @NoCardNumber @Nullable String memo,

        @Schema(description = "If it needs approval, accept it for that even while the payment circuit is open.")
        @Nullable
        Boolean holdDuringOutage,

        @Schema(description = PAY_AT) @Nullable OffsetDateTime payAt,

        @Schema(description = WAIT_UP_TO, example = "PT2H") @Nullable
        String waitUpTo)
        implements WaitFields {

    public static final RefundRequest ALL = new RefundRequest(null, null, null, null, null, null);
}
