package dev.paymentagent.processing;

import dev.paymentagent.document.DocumentRequest;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PayerFields;
import dev.paymentagent.web.LargeField;
import dev.paymentagent.web.PlainTextField;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Pattern;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** An order to pay, in words or in fields. */
@PlainTextField("instruction")
@LargeField("document")
@Schema(
        description =
                "Either `instruction`, or `amount` with optional `currency` and `payee`. A `document` may come with either, or alone.")
public record PaymentRequest(
        @JsonDeserialize(using = RequestText.AnyLength.class)
        @Schema(maxLength = PaymentRequest.MAX_INSTRUCTION)
        @Nullable
        String instruction,

        @Nullable BigDecimal amount,
        @Nullable String currency,
        @NoCardNumber @Nullable String payee,

        @Schema(description = "Your name for the debt, which can be paid once.") @NoCardNumber @Nullable
        String reference,

        @Schema(description = "The payee's invoice number, which any caller can pay once.")
        @Pattern(regexp = ".*[\\p{L}\\p{N}].*", message = "must hold a letter or a digit")
        @NoCardNumber
        @Nullable
        String invoiceNumber,

        @Schema(description = "What it is for. The approver and the provider see it.") @NoCardNumber @Nullable
        String memo,

        @Schema(description = "If it needs approval, accept it for that even while the payment circuit is open.")
        @Nullable
        Boolean holdDuringOutage,

        @NoCardNumber @Nullable String customer,
        @NoCardNumber @Nullable String paymentMethod,

        @Schema(description = "Such as card, us_bank_account or sepa_debit.")
        @Pattern(regexp = Payer.TYPE_PATTERN, message = Payer.TYPE_RULE)
        @NoCardNumber
        @Nullable
        String paymentMethodType,

        @Schema(description = "The id of the customer's mandate for a bank debit.") @NoCardNumber @Nullable
        String mandate,

        @Valid @Nullable DocumentRequest document,
        @Schema(description = PAY_AT) @Nullable OffsetDateTime payAt,

        @Schema(description = WAIT_UP_TO, example = "PT2H") @Nullable
        String waitUpTo)
        implements PayerFields, WaitFields {

    public static final int MAX_INSTRUCTION = 2000;

    @AssertTrue(message = "instruction or amount is required")
    boolean isOrderGiven() {
        return instruction != null || amount != null || (document != null && currency == null);
    }

    @AssertTrue(message = "send either instruction, or amount with currency and payee, not both")
    boolean isOrderGivenOnce() {
        return instruction == null || (amount == null && currency == null && payee == null);
    }
}
