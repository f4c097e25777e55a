package dev.paymentagent.agent;

import static org.springframework.util.StringUtils.hasText;

import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.HttpSettings;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The remote agents that may be asked about a payment, by name. */
@ConfigurationProperties("payments")
record RiskAgentSettings(@DefaultValue Map<String, Agent> agents) {

    static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9-]{0,63}");

    RiskAgentSettings {
        agents.forEach((name, agent) -> {
            String prefix = "payments.agents." + name;
            SettingException.require(
                    NAME.matcher(name).matches(), prefix + " must be named with up to 64 letters, digits and hyphens");
            SettingException.require(agent.timeout().toMillis() > 0, prefix + ".timeout must be positive");
            agent.address(name);
            agent.authorization(name);
        });
    }

    /** Each agent's timeout, by name. */
    public Map<String, Duration> timeouts() {
        Map<String, Duration> timeouts = new TreeMap<>();
        agents.forEach((name, agent) -> timeouts.put(name, agent.timeout()));
        return timeouts;
    }

    /** @param failedTaskCounts whether a task that ends as failed counts against the agent's circuit */
    public record Agent(
            @DefaultValue("") String url,
            @DefaultValue("5s") Duration timeout,
            @DefaultValue("") String token,
            @DefaultValue("true") boolean failedTaskCounts) {

        URI address(String name) {
            return HttpSettings.address("payments.agents." + name + ".url", url);
        }

        @Nullable
        String authorization(String name) {
            return hasText(token) ? HttpSettings.bearer("payments.agents." + name + ".token", token) : null;
        }

        /** Leaves out the address and the token, since either may hold a secret. */
        @Override
        public String toString() {
            return "Agent[timeout=" + timeout + "]";
        }
    }
}
