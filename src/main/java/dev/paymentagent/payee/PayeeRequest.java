package dev.paymentagent.payee;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.ApplicationFee;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.web.NamedByPath;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A payee as an operator sends it. A part that a program may not know of stays as it is if it is left out, unless the body has an id. */
@JsonIgnoreProperties({"cooling_off_until", "warnings"})
@NamedByPath("id")
public record PayeeRequest(
        @Schema(
                description =
                        "With it, the body is the whole entry, as GET returns it. Any part that is absent is then removed.")
        @Nullable
        String id,

        @NotNull @NoCardNumber String name,

        @Size(max = 20, message = "must be an array of at most {max} strings") @Nullable
        List<@NoCardNumber String> aliases,

        @Schema(description = "Its account at the provider. A payee with a bank_account needs none.")
        @JsonDeserialize(using = RequestText.EmptyAsNull.class)
        @NoCardNumber
        @Nullable
        String account,

        @Schema(
                description =
                        "VAT numbers and IBANs, by which its invoices are recognised. If absent, they stay as they are.")
        @Size(max = 20, message = "must be an array of at most {max} strings")
        @Nullable
        List<
                        @Pattern(
                                regexp = "(?:[^\\p{L}\\p{N}]*+[\\p{L}\\p{N}]){6,40}[^\\p{L}\\p{N}]*",
                                message = "must have from 6 to 40 letters and digits")
                        String>
                identifiers,

        @Schema(
                description =
                        "Charge in the payee's own name, as one in another region needs. If absent, it stays as it is.")
        @Nullable
        Boolean onBehalfOf,

        @Nullable FeeRequest applicationFee,
        @Valid @Nullable BankAccountRequest bankAccount) {

    /** Makes the checks that need no stored payee, and that annotations cannot. */
    PayeeRequest checked() {
        requireReadable("name", name);
        requireNonNullElse(aliases, List.<String>of()).forEach(alias -> requireReadable("aliases", alias));
        requireNonNullElse(identifiers, List.<String>of()).forEach(PayeeRequest::requireIdentifier);
        if (Optional.ofNullable(bankAccount)
                        .flatMap(BankAccountRequest::toAccount)
                        .isEmpty()
                && account == null) {
            throw new InvalidInputException("account is required, unless bank_account is given");
        }
        return this;
    }

    /** @param earlier null for a new payee */
    Payee applyTo(String payeeId, @Nullable Payee earlier) {
        List<String> otherNames = requireNonNullElse(aliases, List.of());
        Payee base = earlier == null || id != null ? new Payee(payeeId, name, otherNames, account) : earlier;
        ApplicationFee fee = applicationFee != null ? applicationFee.toFee() : base.applicationFee();
        BankAccount bank = bankAccount != null ? bankAccount.toAccount().orElse(null) : base.bankAccount();

        return new Payee(
                payeeId,
                name,
                otherNames,
                account,
                identifiers != null ? identifiers : base.identifiers(),
                onBehalfOf != null ? onBehalfOf : base.onBehalfOf(),
                fee == null || (fee.percent().signum() == 0 && fee.fixed().isEmpty()) ? null : fee,
                bank);
    }

    private static void requireReadable(String field, String name) {
        if (Names.key(name).codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw new InvalidInputException(field + " must hold a letter or a digit");
        }
    }

    /** A French SIRET has 14 digits and the same checksum as a card, so only longer numbers are refused. */
    private static void requireIdentifier(String identifier) {
        String compact = BankAccounts.compact(identifier);
        if (!BankAccounts.looksLikeIban(compact) && CardNumbers.writtenAsCardIn(identifier) && compact.length() > 14) {
            throw new InvalidInputException("identifiers " + NoCardNumber.RULE);
        }
    }
}
