package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.AgentReply.Verdict;
import dev.paymentagent.remote.Finding;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Asks the configured risk agents for a verdict on a payment. */
@Component
public class RiskAgentClient {

    private static final Logger log = LoggerFactory.getLogger(RiskAgentClient.class);
    private static final String TASK_NOT_FOUND = "rpc_32001";

    private final RiskAgentSettings settings;
    private final Clock clock;
    private final Map<String, RiskAgent> connected = new ConcurrentHashMap<>();

    public RiskAgentClient(RiskAgentSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    /** Each configured agent's timeout, by name. */
    public Map<String, Duration> timeouts() {
        return settings.timeouts();
    }

    /** Ends within the call's timeout or the agent's, whichever is shorter. Never throws. */
    public AgentReply ask(AgentCall call) {
        if (!settings.agents().containsKey(call.agent())) {
            return AgentReply.without(Verdict.NO_VERDICT, "not_configured");
        }
        try {
            return agent(call.agent()).ask(call);
        } catch (NoVerdictException stopped) {
            if (stopped.reply().healthy()) {
                log.error(
                        "Agent {} rejected our request ({}). Check payments.agents.{}.",
                        call.agent(),
                        stopped.reply().cause(),
                        call.agent());
            } else {
                log.warn("Agent {} failed ({})", call.agent(), stopped.reply().cause());
            }
            return stopped.reply();
        } catch (RuntimeException unexpected) {
            // Only the type is logged, because a library's message may quote the agent.
            log.error(
                    "Asking agent {} failed with {}",
                    call.agent(),
                    unexpected.getClass().getName());
            return AgentReply.without(Verdict.FAILED, "malformed");
        }
    }

    /** Tries an agent without sending it a payment. */
    public Finding check(String name) {
        String subject = "agent " + name;
        String setting = "payments.agents." + name;
        String cause = TASK_NOT_FOUND;
        try {
            agent(name).probe();
        } catch (NoVerdictException stopped) {
            cause = requireNonNull(stopped.reply().cause());
        }
        return switch (cause) {
            case TASK_NOT_FOUND -> Finding.ok(subject, "It speaks A2A 1.0 and accepts our requests.");
            case "unauthorized" -> Finding.fail(subject, "It refuses our token. Check " + setting + ".token.");
            case "unsupported_protocol" ->
                Finding.fail(subject, "Its card does not offer A2A 1.0 over JSON-RPC. Upgrade the agent.");
            case "card_off_origin" ->
                Finding.fail(
                        subject,
                        "Its card names another host or port. Set " + setting + ".url to the address in the card.");
            // An agent that answers each message directly need not keep tasks.
            case "rpc_32601", "rpc_32004", "rpc_error", "wrong_id", "malformed" ->
                Finding.warn(
                        subject,
                        "Its card is sound, but it did not answer GetTask as expected (" + cause
                                + "). Try it with a preview.");
            default ->
                Finding.fail(
                        subject,
                        "It could not be used (" + cause + "). Check that it is running at " + setting + ".url.");
        };
    }

    private RiskAgent agent(String name) {
        return connected.computeIfAbsent(name, absent -> {
            RiskAgentSettings.Agent agent = requireNonNull(settings.agents().get(name));
            return new RiskAgent(
                    agent, AgentCard.addressFor(agent.address(name)), new AgentHttp(agent.authorization(name)), clock);
        });
    }
}
