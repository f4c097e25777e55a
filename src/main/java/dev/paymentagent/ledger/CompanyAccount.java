package dev.paymentagent.ledger;

import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.RefusedException;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The account that bank payments are made from. A sandbox that has been given none has one at a bank that does not exist. */
@Component
public class CompanyAccount {
    public static final BankAccount SANDBOX = new BankAccount("DE09000000000000000001", "Sandbox, no real money", null);

    private final BankSettings settings;
    private final PaymentProvider provider;

    CompanyAccount(BankSettings settings, PaymentProvider provider) {
        this.settings = settings;
        this.provider = provider;
    }

    public Optional<BankAccount> find() {
        return settings.account().or(() -> Optional.of(SANDBOX).filter(any -> provider.simulated()));
    }

    public BankAccount require() {
        return find().orElseThrow(() -> new RefusedException(
                ErrorCode.WRONG_STATE,
                "The service has no bank account. Set payments.bank.iban and payments.bank.name."));
    }
}
