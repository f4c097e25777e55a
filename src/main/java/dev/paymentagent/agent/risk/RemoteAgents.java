package dev.paymentagent.agent.risk;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.AgentReply;
import dev.paymentagent.agent.api.AgentReply.Verdict;
import dev.paymentagent.support.Finding;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The configured remote agents. Only configuration can add one. */
@Component
public class RemoteAgents {

    private static final Logger LOG = LoggerFactory.getLogger(RemoteAgents.class);
    private static final String TASK_NOT_FOUND = "rpc_32001";

    private final Map<String, RemoteAgent> agents = new HashMap<>();
    private final Map<String, Duration> timeouts = new TreeMap<>();

    public RemoteAgents(Environment environment, Clock clock) {
        for (RemoteAgentSettings settings : RemoteAgentSettings.read(environment)) {
            agents.put(settings.name(), new RemoteAgent(settings, clock));
            timeouts.put(settings.name(), settings.timeout());
        }
    }

    /** Each configured agent's timeout, by name. */
    public Map<String, Duration> timeouts() {
        return Collections.unmodifiableMap(timeouts);
    }

    /** Ends within the call's timeout or the agent's, whichever is shorter. Never throws. */
    public AgentReply ask(AgentCall call) {
        RemoteAgent agent = agents.get(call.agent());
        if (agent == null) {
            return AgentReply.without(Verdict.NO_VERDICT, "not_configured");
        }
        try {
            return agent.ask(call);
        } catch (NoVerdictException stopped) {
            if (stopped.reply().healthy()) {
                LOG.error(
                        "Agent {} turned our request away ({}). Check payments.agents.{}.",
                        call.agent(),
                        stopped.reply().cause(),
                        call.agent());
            } else {
                LOG.warn("Agent {} failed ({})", call.agent(), stopped.reply().cause());
            }
            return stopped.reply();
        } catch (RuntimeException unexpected) {
            // Only the type: a library's message may quote the agent.
            LOG.error(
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
            requireNonNull(agents.get(name)).probe();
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
}
