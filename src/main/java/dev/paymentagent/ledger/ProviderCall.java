package dev.paymentagent.ledger;

import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.RunEvent;
import java.time.Instant;

/** One call to the provider, as it is stored among a run's events. */
public record ProviderCall(String call, String paymentId, ProviderAnswer answer) {

    public RunEvent toEvent(Instant at) {
        return RunEvent.outsideRun("provider_call", at, this);
    }
}
