package dev.paymentagent.risk;

import dev.paymentagent.run.AgentCall;
import dev.paymentagent.run.AgentReply;
import dev.paymentagent.run.AgentReply.Verdict;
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
}
