package dev.paymentagent.agent.api;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Asks a configured remote agent for its verdict on a payment. {@code timeout} covers everything, retries too. */
public record AgentCall(
        String agent,
        String caller,
        PaymentKind kind,
        Money money,
        @Nullable String payee,
        Duration timeout) implements Query<AgentReply> {

    @Override
    public String eventType() {
        return "agent_call";
    }

    @Override
    public Class<AgentReply> answerType() {
        return AgentReply.class;
    }

    public static String circuitOf(String agent) {
        return "agent-" + agent;
    }
}
