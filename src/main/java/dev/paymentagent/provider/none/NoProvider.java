package dev.paymentagent.provider.none;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Component;

/** Objects to every amount, so nothing reaches it. */
@Component
@ConditionalOnProperty(name = "payments.provider", havingValue = PaymentProvider.NONE)
public final class NoProvider implements PaymentProvider {
    private static final ProviderAnswer REFUSED = ProviderAnswer.failure(ProviderAnswer.Kind.REJECTED, "no_provider");

    @Override
    public String name() {
        return NONE;
    }

    /** Bank payments are real, so the database can go on only to a provider's live mode. */
    @Override
    public String mode() {
        return "live";
    }

    /** With this, a request is told that there is no provider, and not that it lacks a customer. */
    @Override
    public Optional<Payer> defaultPayer() {
        return Optional.of(Payer.NONE);
    }

    @Override
    public Optional<String> objectionTo(Money money) {
        return Optional.of(
                "The service has no payment provider, so it can only pay EUR to a payee that has a bank_account in the European Economic Area. Such a payment cannot be refunded.");
    }

    @Override
    public ProviderAnswer prepare(Movement charge, Duration timeLeft) {
        return REFUSED;
    }

    @Override
    public ProviderAnswer confirm(Movement charge, Duration timeLeft) {
        return REFUSED;
    }

    @Override
    public ProviderAnswer refund(Movement refund, Duration timeLeft) {
        return REFUSED;
    }

    @Override
    public ProviderAnswer lookUp(Movement movement, Duration timeLeft) {
        return REFUSED;
    }

    @Override
    public ProviderAnswer cancel(Movement charge, Duration timeLeft) {
        return REFUSED;
    }

    @Override
    public List<ProviderEntry> entries(Instant from, Instant to) {
        return List.of();
    }
}
