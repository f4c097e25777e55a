package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.AgentReply;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Asks the risk agent, and whoever it refers to. Only a fresh "allow" lets a payment go on without a person. */
final class RiskCheck {

    private RiskCheck() {}

    static Outcome check(RunContext run, Outcome proposal) {
        String agent = run.policy().riskAgent();
        if (agent == null) {
            return proposal;
        }
        Intent intent = requireNonNull(proposal.intent());
        List<String> asked = new ArrayList<>();
        while (true) {
            if (run.outOfTime()) {
                return RunSummary.outOfTime(run);
            }
            asked.add(agent);
            AgentReply reply = ask(run, agent, intent);
            if (reply.verdict() != AgentReply.Verdict.REFER) {
                return follow(run, proposal, agent, reply);
            }
            String next = reply.referTo();
            if (next == null || !run.policy().agents().containsKey(next)) {
                return review(run, proposal, "unknown_agent", "A risk agent referred to one that is not configured.");
            }
            run.note("handoff", Map.of("from", agent, "to", next));
            int allowed = run.thresholds().maxHandoffs();
            if (asked.contains(next) || asked.size() > allowed) {
                String reason = "The risk agents passed the payment around (" + String.join(", ", asked) + ", " + next
                        + "), so a person now owns it.";
                String trigger = asked.contains(next) ? "passed_back" : "too_many_handoffs";
                run.trip(BrakeTrip.of(
                        "handoff:loop", trigger, asked.size(), allowed, BrakeTrip.Action.ESCALATE, reason));
                return review(run, proposal, "handoff_loop", reason);
            }
            agent = next;
        }
    }

    private static AgentReply ask(RunContext run, String agent, Intent intent) {

        if (!Preflight.mayCall(run, AgentCall.circuitOf(agent))) {
            return AgentReply.without(AgentReply.Verdict.FAILED, "circuit_open");
        }
        Duration timeout =
                run.atMostTimeLeft(requireNonNull(run.policy().agents().get(agent)));
        return run.ask(
                new AgentCall(agent, run.request().caller(), intent.kind(), intent.money(), intent.payeeId(), timeout));
    }

    private static Outcome follow(RunContext run, Outcome proposal, String agent, AgentReply reply) {
        if (reply.score() != null) {
            run.scored(new Decision.RiskScore(requireNonNull(proposal.intent()).payeeId(), reply.score()));
        }
        String scored = reply.score() == null ? "" : ", with a score of " + reply.score();
        String cause = requireNonNullElse(reply.cause(), "no_verdict");
        return switch (reply.verdict()) {
            case ALLOW -> proposal;
            case DENY ->
                PolicyRules.deny(
                        run,
                        BrakeTrip.of(
                                "policy:risk",
                                "risk_agent",
                                "deny",
                                "allow",
                                BrakeTrip.Action.STOP,
                                "The risk agent " + agent + " denied this" + scored + "."));
            case REVIEW ->
                review(run, proposal, "review", "The risk agent " + agent + " asks for review" + scored + ".");
            default -> review(run, proposal, cause, "The risk agent " + agent + " gave no verdict (" + cause + ").");
        };
    }

    private static Outcome review(RunContext run, Outcome proposal, String cause, String reason) {
        Lookups.LastScore last =
                run.ask(new Lookups.Score(requireNonNull(proposal.intent()).payeeId()));
        String message = reason
                + (last.score() == null
                        ? " No earlier score is known."
                        : " The last known score for this caller and payee is %s, %d seconds old."
                                .formatted(last.score(), last.age().toSeconds()));
        run.fallBack(Fallbacks.humanReview(cause, message));
        return proposal.held(message);
    }
}
