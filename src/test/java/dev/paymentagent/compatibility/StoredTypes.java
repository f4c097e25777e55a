package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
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
            event:task Task
            event:reading Reading
            event:decision Decision
            event:brake BrakeTrip
            event:fallback Fallback
            event:overruled Outcome
            event:model_usage ModelUsage
            event:policy_check RuleChecks$Check
            event:verifier ReportVerifier$Verification
            event:provider_call ProviderCall
            event:approved Review
            event:preflight.criticality Preflight$Criticality
            event:preflight.action Preflight$Action
            event RunEvent
            event:model_call.question ModelCall
            event:model_call.answer ModelReply
            event:agent_call.question AgentCall
            event:agent_call.answer AgentReply
            event:circuit_snapshot.question Lookups$Circuit
            event:circuit_snapshot.answer CircuitSnapshot
            event:tools_lookup.answer Lookups$ToolStates
            event:payee_lookup.question Lookups$Payees
            event:payee_lookup.answer Lookups$PayeeMatches
            event:payment_lookup.question Lookups$Payments
            event:payment_lookup.answer Lookups$PaymentMatches
            event:charge_lookup.question Lookups$Charges
            event:totals_lookup.question Lookups$Totals
            event:totals_lookup.answer Lookups$Sums
            event:trusted Choice
            event:reference_lookup.question Lookups$Reference
            event:reference_lookup.answer Lookups$ReferenceHolder
            event:allowance_lookup.question Lookups$Allowance
            event:allowance_lookup.answer Lookups$Standing
            event:score_lookup.question Lookups$Score
            event:score_lookup.answer Lookups$LastScore
            event:directory_lookup.answer Lookups$Presence
            event:document_lookup.question Lookups$InDocument
            event:document_lookup.answer Lookups$DocumentValues
            event:today_lookup.answer Lookups$LocalDay
            payments.disputes ledger.Dispute
            payments.origin Origin
            tokens.scope CustomerScope
            payments.flag_reason ledger.FlagReason
            payees.application_fee payment.ApplicationFee
            jobs.state:sweep ProviderSweep$Progress
            jobs.state:comparison ScheduledComparison$State
            installation.import_report RestoreService$ImportReport
            policies.policy Policy
            policies.policy.thresholds:key RiskClass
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
