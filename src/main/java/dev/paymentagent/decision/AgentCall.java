package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Asks a configured remote agent for its verdict on a payment. {@code timeout} includes any retries. */
public record AgentCall(
        String agent,
        String caller,
        PaymentKind kind,
        Money money,
        @Nullable String payee,
        Duration timeout,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String customer)
        implements Query<AgentReply> {

    public static String circuitOf(String agent) {
        return "agent-" + agent;
    }
}
