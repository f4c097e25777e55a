package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.support.Json;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** The type that is written to each place in the database and in replay packets. */
final class StoredTypes {

    /** A place, and as much of the end of a class's name as makes it unique. */
    private static final String STORED = """
            event:task agent.api.Task
            event:reading agent.language.Reading
            event:decision agent.api.Decision
            event:brake agent.api.BrakeTrip
            event:fallback agent.api.Fallback
            event:overruled agent.api.Outcome
            event:model_usage agent.api.ModelUsage
            event:policy_check agent.core.PolicyRules$Check
            event:verifier agent.core.ReportVerifier$Verification
            event:provider_call ProviderCall
            event:approved Review
            event:preflight.criticality agent.core.Preflight$Criticality
            event:preflight.action agent.core.Preflight$Action
            event agent.api.RunEvent
            event:model_call.question agent.api.ModelCall
            event:model_call.answer agent.api.ModelReply
            event:agent_call.question agent.api.AgentCall
            event:agent_call.answer agent.api.AgentReply
            event:circuit_snapshot.question agent.api.Lookups$Circuit
            event:circuit_snapshot.answer CircuitSnapshot
            event:tools_lookup.answer agent.api.Lookups$ToolStates
            event:payee_lookup.question agent.api.Lookups$Payees
            event:payee_lookup.answer agent.api.Lookups$PayeeMatches
            event:payment_lookup.question agent.api.Lookups$Payments
            event:payment_lookup.answer agent.api.Lookups$PaymentMatches
            event:totals_lookup.question agent.api.Lookups$Totals
            event:totals_lookup.answer agent.api.Lookups$Sums
            event:trusted agent.api.Choice
            event:reference_lookup.question agent.api.Lookups$Reference
            event:reference_lookup.answer agent.api.Lookups$ReferenceHolder
            event:allowance_lookup.question agent.api.Lookups$Allowance
            event:allowance_lookup.answer agent.api.Lookups$Standing
            event:score_lookup.question agent.api.Lookups$Score
            event:score_lookup.answer agent.api.Lookups$LastScore
            event:directory_lookup.answer agent.api.Lookups$Presence
            event:document_lookup.question agent.api.Lookups$InDocument
            event:document_lookup.answer agent.api.Lookups$DocumentValues
            event:today_lookup.answer agent.api.Lookups$LocalDay
            payments.disputes ledger.Dispute
            payments.origin ledger.Origin
            payments.flag_reason ledger.FlagReason
            payees.application_fee payment.ApplicationFee
            jobs.state:sweep ProviderSweep$Progress
            jobs.state:comparison ScheduledComparison$State
            installation.import_report RestoreService$ImportReport
            policies.policy agent.api.Policy
            policies.policy.thresholds:key agent.api.RiskClass
            payments.provider_error payment.ProviderError
            workflow_steps.request CheckedRequest
            workflow_steps.status Step$Status
            circuits.phase Phase
            sandbox_state.mode SandboxMode
            outbox.topic Topic
            outbox.channel Outbox$Channel
            callers.definition CallerDefinition
            audit_entries.subject_type AuditEntry$SubjectType
            audit_entries.action AuditEntry$Action
            budgets.each_of SpendingBudget$Each
            budgets.when_exceeded SpendingBudget$WhenExceeded
            budgets.time_window Window$Calendar
            """;

    private StoredTypes() {}

    static Map<String, Class<?>> byPlace() {
        List<String> classNames = mainClassNames();
        Map<String, Class<?>> types = new LinkedHashMap<>();
        STORED.lines().map(line -> line.split(" ")).forEach(line -> types.put(line[0], find(line[1], classNames)));
        return types;
    }

    private static Class<?> find(String ending, List<String> classNames) {
        List<Class<?>> found = classNames.stream()
                .filter(name -> name.endsWith("." + ending) || name.endsWith("$" + ending))
                .<Class<?>>map(name -> ClassUtils.resolveClassName(name, null))
                .toList();
        assertThat(found).as("The stored type " + ending).hasSize(1);
        return found.get(0);
    }

    private static List<String> mainClassNames() {
        try {
            Path root = Path.of(Json.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            try (Stream<Path> files = Files.walk(root)) {
                return files.map(file -> root.relativize(file).toString())
                        .filter(name -> name.endsWith(".class"))
                        .map(name -> name.replace(".class", "").replace(File.separatorChar, '.'))
                        .toList();
            }
        } catch (IOException | URISyntaxException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
