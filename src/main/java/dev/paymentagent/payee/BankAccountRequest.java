package dev.paymentagent.payee;

import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.InvalidInputException;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A bank account as an operator sends it. With no part, it is no account. */
@Schema(description = "Where euros are paid by bank. If absent, it stays as it is. `{}` removes it.")
record BankAccountRequest(
        @Nullable String iban,

        @Schema(description = "The legal name of the account's holder. The bank compares it with the IBAN.")
        @NoCardNumber
        @Nullable
        String holder,

        @JsonDeserialize(using = RequestText.EmptyAsNull.class) @Nullable
        String bic) {

    Optional<BankAccount> toAccount() {
        if (iban == null && holder == null && bic == null) {
            return Optional.empty();
        }
        if (iban == null || holder == null) {
            throw new InvalidInputException("bank_account." + (iban == null ? "iban" : "holder") + " is required");
        }
        try {
            return Optional.of(BankAccount.parse(iban, holder, bic));
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException("bank_account." + invalid.getMessage());
        }
    }
}
