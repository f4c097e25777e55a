package dev.paymentagent.agent.risk;

import dev.paymentagent.agent.api.AgentReply;
import dev.paymentagent.agent.api.AgentReply.Verdict;

/** Ends a conversation with an agent from any of its steps. It never leaves the package. */
final class NoVerdictException extends RuntimeException {

    private final transient AgentReply reply;

    private NoVerdictException(Verdict verdict, String cause) {
        super(cause, null, false, false);
        this.reply = AgentReply.without(verdict, cause);
    }

    /** Counts against the agent's circuit. */
    static NoVerdictException theirFault(String cause) {
        return new NoVerdictException(Verdict.FAILED, cause);
    }

    /** The agent is healthy, and our request or configuration is wrong. */
    static NoVerdictException ourMistake(String cause) {
        return new NoVerdictException(Verdict.NO_VERDICT, cause);
    }

    AgentReply reply() {
        return reply;
    }
}
