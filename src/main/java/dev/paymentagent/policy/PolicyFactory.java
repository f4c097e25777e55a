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
import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.EnumNames;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Builds each caller's policy from the settings. It needs no database, so evals can use it too. */
@Component
public class PolicyFactory {

    private final PaymentSettings settings;
    private final AgentSettings agent;
    private final Map<String, Thresholds> thresholds = new TreeMap<>();
    private final List<Policy.Model> models;
    private final Map<String, Duration> agents;

    @Autowired
    PolicyFactory(
            PaymentSettings settings,
            AgentSettings agent,
            Environment environment,
            ChatModelClient chat,
            RemoteAgents remote) {
        this(
                settings,
                agent,
                Binder.get(environment).bindOrCreate("payments.agent", ThresholdSettings.class),
                chat.models(),
                remote.timeouts());
    }

    /** @param modelNames by circuit, in order of preference */
    public PolicyFactory(
            PaymentSettings settings,
            AgentSettings agent,
            ThresholdSettings general,
            Map<String, String> modelNames,
            Map<String, Duration> agents) {
        this.settings = settings;
        this.agent = agent;
        this.agents = new TreeMap<>(agents);
        this.models = modelNames.entrySet().stream()
                .map(model -> priced(agent, model.getKey(), model.getValue()))
                .toList();
        for (RiskClass riskClass : RiskClass.values()) {
            addThresholds(riskClass, general.over("payments.agent", Thresholds.DEFAULTS));
        }
        requireConfigured(settings.riskAgent(), agents.keySet());
        SettingException.require(
                settings.preflight().verifier() == Policy.Verifier.OFF || !models.isEmpty(),
                "payments.preflight.verifier needs a model: set spring.ai.openai.api-key or .base-url");
    }

    public static void requireConfigured(@Nullable String riskAgent, Set<String> agents) {
        SettingException.require(
                riskAgent == null || agents.contains(riskAgent),
                "payments.risk-agent must be the name of one of payments.agents");
    }

    /** That of a caller with no limits of its own. */
    public Policy defaultPolicy() {
        return policyFor("");
    }

    public Policy policyFor(String caller) {
        Map<String, Limits> limits =
                LimitSettings.overlay("payments.limits", settings.limits(), LimitSettings.DEFAULTS);
        PaymentSettings.CallerSettings own = settings.callers().get(caller);
        if (own != null) {
            limits = LimitSettings.overlay("payments.callers." + caller + ".limits", own.limits(), limits);
        }
        return new Policy(
                PaymentSettings.currency("payments.default-currency", settings.defaultCurrency()),
                limits,
                thresholds,
                models,
                requireNonNullElse(agent.prompt(), Prompts.AGENT),
                agent.fallbackApprovalAbove(),
                settings.preflight().verifier(),
                settings.preflight().maxInvalidReports(),
                settings.riskAgent(),
                agents,
                Policy.RULES_VERSION);
    }

    public Policy.Model priced(String circuit, String name) {
        return priced(agent, circuit, name);
    }

    private static Policy.Model priced(AgentSettings agent, String circuit, String name) {
        AgentSettings.Price price = agent.prices().getOrDefault(name, AgentSettings.UNKNOWN_PRICE);
        return new Policy.Model(circuit, name, price.inputUsdPerMillion(), price.outputUsdPerMillion());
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
