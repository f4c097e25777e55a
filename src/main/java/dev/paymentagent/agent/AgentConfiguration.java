package dev.paymentagent.agent;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.Dependencies;
import dev.paymentagent.decision.AgentCall;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({ModelSettings.class, RiskAgentSettings.class, PolicySettings.class})
public class AgentConfiguration {

    @Bean
    Dependencies dependencies(
            ChatModelClient chatModel, ModelSettings models, RiskAgentSettings agents, PolicySettings policy) {
        List<String> names = new ArrayList<>(List.of(CircuitSnapshot.CHAT_MODEL));
        if (!models.fallbackModel().name().isBlank()) {
            names.add(CircuitSnapshot.FALLBACK_MODEL);
        }
        agents.agents().keySet().stream().sorted().map(AgentCall::circuitOf).forEach(names::add);
        return new Dependencies(names, !chatModel.models().isEmpty() || policy.riskAgent() != null);
    }
}
