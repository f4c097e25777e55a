package dev.paymentagent.processing;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.document.DocumentRequest;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PayerFields;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.web.LargeField;
import dev.paymentagent.web.PlainTextField;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Pattern;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.Map;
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

        @Schema(
                description =
                        "An id or an e-mail address. The request is confined to this customer. With no payment_method, a charge uses the customer's default one.")
        @NoCardNumber
        @JsonDeserialize(using = RequestText.NoLookAlikes.class)
        @Nullable
        String customer,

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
        String waitUpTo,

        @Schema(description = "Up to 30 names and values for the provider to keep.")
        @JsonDeserialize(contentUsing = RequestText.AnyLength.class)
        @Nullable
        Map<String, String> metadata)
        implements PayerFields, WaitFields {

    public static final int MAX_INSTRUCTION = 2000;

    /** Stripe takes 50 names, and the service needs some of them. */
    private static final int MAX_METADATA = 30;

    private static final int LONGEST_METADATA_VALUE = 500;

    @AssertTrue(message = "instruction or amount is required")
    boolean isOrderGiven() {
        return instruction != null || amount != null || (document != null && currency == null);
    }

    @AssertTrue(message = "send either instruction, or amount with currency and payee, not both")
    boolean isOrderGivenOnce() {
        return instruction == null || (amount == null && currency == null && payee == null);
    }

    ProviderOptions options() {
        Map<String, String> given = requireNonNullElse(metadata, Map.of());
        if (given.size() > MAX_METADATA) {
            throw new InvalidInputException("metadata can have at most " + MAX_METADATA + " names");
        }
        given.forEach((name, value) -> {
            if (CardNumbers.writtenAsCardIn(name) || CardNumbers.writtenAsCardIn(value)) {
                throw new InvalidInputException("metadata " + NoCardNumber.RULE);
            }
            if (!name.matches("[^\\[\\]\\p{C}]{1,40}")) {
                throw new InvalidInputException(
                        "each name in metadata must have 1 to 40 characters, and no square brackets");
            }
            if (ProviderTags.isReserved(name.strip())) {
                throw new InvalidInputException(
                        "metadata cannot have the name " + name + ", which the service uses itself");
            }
            RequestText.requireAtMost(LONGEST_METADATA_VALUE, "each value in metadata", value);
        });
        return new ProviderOptions(given, null, false);
    }
}
