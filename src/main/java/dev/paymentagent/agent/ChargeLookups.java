package dev.paymentagent.agent;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.payment.PaymentSummary;
import java.util.List;

/** Finds charges at the provider, which the agent cannot call. */
public interface ChargeLookups {

    /** Throws a {@code RefusedException} if the provider cannot be asked. */
    List<PaymentSummary> find(AgentRequest request, Lookups.Charges lookup);
}
