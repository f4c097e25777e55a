package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.SettingException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The company's bank account, from which euros are paid.
 *
 * @param alertAfterDays how many business days an exported payment may stay unbooked before it is flagged
 */
@ConfigurationProperties("payments.bank")
public record BankSettings(
        @Nullable String iban,
        @Nullable String name,
        @Nullable String bic,
        @DefaultValue("3") int alertAfterDays) {

    public BankSettings {
        SettingException.require(
                (iban == null) == (name == null) && (bic == null || iban != null),
                "payments.bank.iban and payments.bank.name must be set together");
        SettingException.require(
                alertAfterDays >= 1 && alertAfterDays <= 60, "payments.bank.alert-after-days must be from 1 to 60");
        if (iban != null) {
            BankAccount account = parse(iban, requireNonNull(name), bic);
            SettingException.require(
                    account.inEea(), "payments.bank.iban must be of a country in the European Economic Area");
            iban = account.iban();
            bic = account.bic();
        }
    }

    public Optional<BankAccount> account() {
        return Optional.ofNullable(iban).map(given -> new BankAccount(given, requireNonNull(name), bic));
    }

    private static BankAccount parse(String iban, String name, @Nullable String bic) {
        try {
            return BankAccount.parse(iban, name, bic == null || bic.isBlank() ? null : bic);
        } catch (InvalidInputException invalid) {
            throw new SettingException(
                    "payments.bank." + requireNonNull(invalid.getMessage()).replaceFirst("^holder", "name"));
        }
    }
}
