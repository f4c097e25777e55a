package dev.paymentagent.agent.api;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A remote agent's verdict, or why there is none. It holds none of the agent's free text.
 *
 * @param referTo with REFER, a name of letters, digits and hyphens that may or may not be configured
 * @param cause with NO_VERDICT and FAILED, a short code of ours such as {@code timeout} or {@code input_required}
 */
public record AgentReply(
        Verdict verdict,
        @Nullable BigDecimal score,
        @Nullable String referTo,
        @Nullable String cause) {

    public enum Verdict {
        ALLOW,
        DENY,
        REVIEW,
        REFER,
        /** The agent is healthy but gave no verdict: it refused, or the mistake was ours. */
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
