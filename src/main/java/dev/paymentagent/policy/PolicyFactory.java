package dev.paymentagent.policy;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.agent.core.Prompts;
import dev.paymentagent.agent.risk.RemoteAgents;
import dev.paymentagent.agent.springai.ChatModelClient;
import dev.paymentagent.caller.LimitSettings;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.EnumNames;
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
    private final AgentSettings agent;
    private final Map<String, Thresholds> thresholds = new TreeMap<>();
    private final List<Policy.Model> models;
    private final Map<String, Duration> agentTimeouts;

    @Autowired
    PolicyFactory(
            PolicySettings settings,
            AgentSettings agent,
            ThresholdSettings general,
            ChatModelClient chatModel,
            RemoteAgents remoteAgents) {
        this(settings, agent, general, chatModel.models(), remoteAgents.timeouts());
    }

    /** @param modelNames by circuit, in order of preference */
    public PolicyFactory(
            PolicySettings settings,
            AgentSettings agent,
            ThresholdSettings general,
            Map<String, String> modelNames,
            Map<String, Duration> agentTimeouts) {
        this.settings = settings;
        this.agent = agent;
        this.agentTimeouts = new TreeMap<>(agentTimeouts);
        this.models = modelNames.entrySet().stream()
                .map(model -> agent.priced(model.getKey(), model.getValue()))
                .toList();
        for (RiskClass riskClass : RiskClass.values()) {
            addThresholds(riskClass, general.over("payments.agent", Thresholds.DEFAULTS));
        }
        requireConfigured(settings.riskAgent(), agentTimeouts.keySet());
        SettingException.require(
                settings.preflight().verifier() == Policy.Verifier.OFF || !models.isEmpty(),
                "payments.preflight.verifier needs a model: set spring.ai.openai.api-key or .base-url");
    }

    public static void requireConfigured(@Nullable String riskAgent, Set<String> agents) {
        SettingException.require(
                riskAgent == null || agents.contains(riskAgent),
                "payments.risk-agent must be the name of one of payments.agents");
    }

    /** The policy of a caller that has no limits of its own. */
    public Policy defaultPolicy() {
        return policyFor("", Map.of());
    }

    public Policy policyFor(String caller, Map<String, LimitSettings> ownLimits) {
        Map<String, Limits> general =
                LimitSettings.overlay("payments.limits", settings.limits(), LimitSettings.DEFAULTS);
        return new Policy(
                settings.currency(),
                LimitSettings.overlay("payments.callers." + caller + ".limits", ownLimits, general),
                thresholds,
                models,
                requireNonNullElse(agent.prompt(), Prompts.AGENT),
                agent.fallbackApprovalAbove(),
                settings.preflight().verifier(),
                settings.preflight().maxInvalidReports(),
                settings.riskAgent(),
                agentTimeouts,
                Policy.RULES_VERSION);
    }

    public Policy.Model priced(String circuit, String name) {
        return agent.priced(circuit, name);
    }

    private void addThresholds(RiskClass riskClass, Thresholds general) {
        ThresholdSettings own = agent.classes().get(riskClass);
        Thresholds forClass =
                own == null ? general : own.over("payments.agent.classes." + EnumNames.of(riskClass), general);
        thresholds.put(Policy.scope(riskClass, null), forClass);
        agent.tools()
                .forEach((tool, forTool) -> thresholds.put(
                        Policy.scope(riskClass, tool),
                        forTool.over("payments.agent.tools." + tool.toolName(), forClass)));
    }
}
