package dev.paymentagent.decision;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A remote agent's verdict, or why there is none. It holds none of the agent's free text.
 *
 * @param referTo set for REFER. It is the name of another agent, which may not be configured
 * @param cause set for NO_VERDICT and FAILED. It is a short code such as {@code timeout} or {@code input_required}
 */
public record AgentReply(
        Verdict verdict,
        @Nullable BigDecimal score,
        @Nullable String referTo,
        @Nullable String cause) {

    public static final AgentReply CIRCUIT_OPEN = without(Verdict.FAILED, "circuit_open");

    public enum Verdict {
        ALLOW,
        DENY,
        REVIEW,
        REFER,
        /** The agent is healthy but gave no verdict: it declined to, or our request was wrong. */
        NO_VERDICT,
        /** The agent is unhealthy. */
        FAILED
    }

    public static AgentReply without(Verdict verdict, String cause) {
        return new AgentReply(verdict, null, null, cause);
    }

    public boolean healthy() {
        return verdict != Verdict.FAILED;
    }
}
