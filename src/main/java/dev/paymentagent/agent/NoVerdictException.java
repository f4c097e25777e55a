package dev.paymentagent.agent;

import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.AgentReply.Verdict;

/** Ends the exchange with an agent at any step. {@link RiskAgentClient} turns it into a reply. */
final class NoVerdictException extends RuntimeException {

    private final transient AgentReply reply;

    private NoVerdictException(Verdict verdict, String cause) {
        super(cause, null, false, false);
        this.reply = AgentReply.without(verdict, cause);
    }

    /** Counts against the agent's circuit. */
    static NoVerdictException agentFailed(String cause) {
        return new NoVerdictException(Verdict.FAILED, cause);
    }

    /** The agent is healthy, and our request or configuration is wrong. */
    static NoVerdictException requestRejected(String cause) {
        return new NoVerdictException(Verdict.NO_VERDICT, cause);
    }

    AgentReply reply() {
        return reply;
    }
}
