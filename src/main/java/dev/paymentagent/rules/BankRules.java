package dev.paymentagent.rules;

import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Rail;
import java.math.BigDecimal;
import java.util.Optional;

/** Says why a payee that has a bank account cannot be paid. */
public final class BankRules {
    private static final BigDecimal LARGEST_TRANSFER = new BigDecimal("999999999.99");

    private BankRules() {}

    /** @param rail the rail that the payment would take */
    public static Optional<String> objection(Payee payee, Money money, Rail rail) {
        if (rail == Rail.BANK) {
            return Optional.of("A SEPA transfer can be of at most " + LARGEST_TRANSFER + " EUR.")
                    .filter(any -> money.exceeds(LARGEST_TRANSFER));
        }
        BankAccount account = payee.bankAccount();
        if (account == null || payee.account() != null) {
            return Optional.empty();
        }
        String why;
        if (!money.currency().equals(BankAccount.EURO)) {
            why = "Bank payments are in EUR only, and this one is in " + money.currency() + ". Nothing is converted.";
        } else if (!account.inEea()) {
            why = account.whyUnreachable();
        } else {
            why =
                    "To pay it, the service needs the settings payments.bank.iban and payments.bank.name, and the request must name no customer.";
        }
        return Optional.of(payee.describe() + " has only a bank account. " + why);
    }
}
