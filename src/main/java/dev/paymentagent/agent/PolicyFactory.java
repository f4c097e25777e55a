package dev.paymentagent.agent;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.decision.Prompts;
import dev.paymentagent.decision.RiskClass;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.SettingException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** Builds each caller's policy from the settings. It needs no database, so the {@code eval} command uses it too. */
@Component
public class PolicyFactory {

    private final PolicySettings settings;
    private final MoneySettings limits;
    private final AgentSettings agent;
    private final ThresholdSettings thresholds;
    private final Map<String, String> modelNames;
    private final Map<String, Duration> agentTimeouts;

    @Autowired
    PolicyFactory(
            PolicySettings settings,
            MoneySettings limits,
            AgentSettings agent,
            ThresholdSettings thresholds,
            ChatModelClient chatModel,
            RiskAgentSettings riskAgents) {
        this(settings, limits, agent, thresholds, chatModel.models(), riskAgents.timeouts());
    }

    /** @param modelNames by circuit, in order of preference */
    public PolicyFactory(
            PolicySettings settings,
            MoneySettings limits,
            AgentSettings agent,
            ThresholdSettings thresholds,
            Map<String, String> modelNames,
            Map<String, Duration> agentTimeouts) {
        this.settings = settings;
        this.limits = limits;
        this.agent = agent;
        this.thresholds = thresholds;
        this.modelNames = modelNames;
        this.agentTimeouts = agentTimeouts;
    }

    public static void requireConfigured(@Nullable String riskAgent, Set<String> agents) {
        SettingException.require(
                riskAgent == null || agents.contains(riskAgent),
                "payments.risk-agent must be the name of one of payments.agents");
    }

    /** The policy of a caller that has no limits of its own. */
    public Policy defaultPolicy() {
        return policyFor("", Powers.UNRESTRICTED);
    }

    /** @throws SettingException if the settings contradict each other. Those of every caller are checked at start-up */
    public Policy policyFor(String caller, Powers powers) {
        requireConfigured(settings.riskAgent(), agentTimeouts.keySet());
        SettingException.require(
                settings.preflight().verifier() == Policy.Verifier.OFF || !modelNames.isEmpty(),
                "payments.preflight.verifier needs a model: set spring.ai.openai.api-key or .base-url");
        return new Policy(
                limits.currency(),
                limits.of(caller, powers),
                thresholdsByScope(),
                models(),
                requireNonNullElse(agent.prompt(), Prompts.AGENT),
                agent.fallbackApprovalAbove(),
                settings.preflight().verifier(),
                settings.preflight().maxInvalidReports(),
                settings.riskAgent(),
                new TreeMap<>(agentTimeouts),
                Tool.usual().stream().filter(tool -> !powers.mayUse(tool)).toList(),
                powers.trustModel(),
                agent.rulesFirst() ? true : null,
                powers.mayUse(Tool.FIND_CHARGES) ? true : null);
    }

    /** The configured models with their prices, in order of preference. */
    public List<Policy.Model> models() {
        return modelNames.entrySet().stream()
                .map(model -> priced(model.getKey(), model.getValue()))
                .toList();
    }

    public Policy.Model priced(String circuit, String name) {
        return agent.priced(circuit, name);
    }

    /** A tool's thresholds override those of the risk class, which override the general ones. */
    private Map<String, Thresholds> thresholdsByScope() {
        Thresholds general = thresholds.over("payments.agent", Thresholds.DEFAULTS);
        Map<String, Thresholds> byScope = new TreeMap<>();
        for (RiskClass riskClass : RiskClass.values()) {
            ThresholdSettings own = agent.classes().get(riskClass);
            Thresholds forClass =
                    own == null ? general : own.over("payments.agent.classes." + EnumNames.of(riskClass), general);
            byScope.put(Policy.scope(riskClass, null), forClass);
            agent.tools()
                    .forEach((tool, forTool) -> byScope.put(
                            Policy.scope(riskClass, tool),
                            forTool.over("payments.agent.tools." + tool.toolName(), forClass)));
        }
        return byScope;
    }
}
