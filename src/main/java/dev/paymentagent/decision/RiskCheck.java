package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks the risk agent, and any agent that it refers to. Only an "allow" lets a payment go on without a person. */
final class RiskCheck {

    private final RunContext run;
    private final Outcome.Payable proposal;
    private final List<String> asked = new ArrayList<>();

    private RiskCheck(RunContext run, Outcome.Payable proposal) {
        this.run = run;
        this.proposal = proposal;
    }

    static Outcome check(RunContext run, Outcome.Payable proposal) {
        String agent = run.policy().riskAgent();
        return agent == null ? proposal : new RiskCheck(run, proposal).consult(agent);
    }

    private Outcome consult(String agent) {
        if (run.outOfTime()) {
            return RunSummary.outOfTime(run);
        }
        asked.add(agent);
        AgentReply reply = ask(agent);
        if (reply.score() != null && reply.verdict() != AgentReply.Verdict.REFER) {
            run.setRiskScore(new Decision.RiskScore(proposal.intent().payeeId(), reply.score()));
        }
        String who = "The risk agent " + agent;
        String score = reply.score() == null ? "" : ", with a score of " + reply.score();
        String cause = requireNonNullElse(reply.cause(), "no_verdict");
        return switch (reply.verdict()) {
            case ALLOW -> proposal;
            case DENY -> deny(who + " denied this" + score + ".");
            case REVIEW -> hold("review", who + " asks for review" + score + ".");
            case REFER -> handOff(agent, reply.referTo());
            case NO_VERDICT, FAILED -> hold(cause, who + " gave no verdict (" + cause + ").");
        };
    }

    private AgentReply ask(String agent) {
        if (!Preflight.mayCall(run, AgentCall.circuitOf(agent))) {
            return AgentReply.CIRCUIT_OPEN;
        }
        Intent intent = proposal.intent();
        Duration timeout =
                run.atMostTimeLeft(requireNonNull(run.policy().agents().get(agent)));
        return run.ask(new AgentCall(
                agent,
                run.request().caller(),
                intent.kind(),
                intent.money(),
                intent.payeeId(),
                timeout,
                run.customer()));
    }

    private Outcome handOff(String from, @Nullable String to) {
        if (to == null || !run.policy().agents().containsKey(to)) {
            return hold("unknown_agent", "A risk agent referred to one that is not configured.");
        }
        run.record("handoff", Map.of("from", from, "to", to));
        int allowed = run.thresholds().maxHandoffs();
        if (!asked.contains(to) && asked.size() <= allowed) {
            return consult(to);
        }
        String reason = "The risk agents passed the payment around (%s, %s), so a person now owns it."
                .formatted(String.join(", ", asked), to);
        Brake brake = asked.contains(to) ? Brake.HANDED_BACK : Brake.TOO_MANY_HANDOFFS;
        run.trip(brake.trip(asked.size(), allowed, reason));
        return hold("handoff_loop", reason);
    }

    private Outcome deny(String reason) {
        return RuleChecks.deny(run, Rule.RISK.trip("risk_agent", "deny", "allow", BrakeTrip.Action.STOP, reason));
    }

    /** The approver is shown the last known score. It is never a reason to pay. */
    private Outcome hold(String cause, String reason) {
        Lookups.LastScore last = run.ask(new Lookups.Score(proposal.intent().payeeId()));
        String score = last.score() == null
                ? " No earlier score is known."
                : " The last known score for this caller and payee is %s, %d seconds old."
                        .formatted(last.score(), last.age().toSeconds());
        run.fallBack(Fallbacks.humanReview(cause, reason + score));
        return proposal.held(reason + score);
    }
}
