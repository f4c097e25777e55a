package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.paymentagent.support.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Records and enums are written to the database and to replay packets under their Java names. This lists every such
 * name by where it is stored, and holds the list to a file. A class may move or be renamed. A stored name may not.
 */
class StoredFormatsTest {

    private static final Path PINNED = Path.of("src/test/resources/stored-formats.txt");

    /** Where something is stored, and the type that is written there. */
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
            event:provider_call ledger.Settlements$ProviderCall
            event:approved ledger.Payment$Review
            event:preflight.criticality agent.core.Preflight$Criticality
            event:preflight.action agent.core.Preflight$Action
            event agent.api.RunEvent
            event:model_call.question agent.api.ModelCall
            event:model_call.answer agent.api.ModelReply
            event:agent_call.question agent.api.AgentCall
            event:agent_call.answer agent.api.AgentReply
            event:circuit_snapshot.question agent.api.Lookups$Circuit
            event:circuit_snapshot.answer circuit.state.CircuitSnapshot
            event:tools_lookup.answer agent.api.Lookups$ToolStates
            event:payee_lookup.question agent.api.Lookups$Payees
            event:payee_lookup.answer agent.api.Lookups$PayeeMatches
            event:payment_lookup.question agent.api.Lookups$Payments
            event:payment_lookup.answer agent.api.Lookups$PaymentMatches
            event:reference_lookup.question agent.api.Lookups$Reference
            event:reference_lookup.answer agent.api.Lookups$ReferenceHolder
            event:allowance_lookup.question agent.api.Lookups$Allowance
            event:allowance_lookup.answer agent.api.Lookups$Standing
            event:score_lookup.question agent.api.Lookups$Score
            event:score_lookup.answer agent.api.Lookups$LastScore
            policies.policy agent.api.Policy
            policies.policy.thresholds:key agent.api.RiskClass
            payments.provider_error payment.ProviderError
            workflow_steps.request processing.RequestParser$Parsed
            workflow_steps.status workflow.Step$Status
            circuits.phase circuit.SharedState$Phase
            sandbox_state.mode provider.sandbox.SandboxMode
            outbox.topic webhook.EventPublisher$Topic
            """;

    private final Set<String> names = new TreeSet<>();
    private final Set<Class<?>> listed = new HashSet<>();

    @Test
    void everyStoredNameIsPinned() throws Exception {
        for (String line : STORED.lines().toList()) {
            list(line.split(" ")[0], Class.forName("dev.paymentagent." + line.split(" ")[1]));
        }

        List<String> pinned = Files.readAllLines(PINNED);
        assertThat(names).as("Stored data has these names, so they must stay").containsAll(pinned);
        if (Boolean.getBoolean("formats.record")) {
            Files.write(PINNED, names);
        } else {
            assertThat(pinned).as("Pin new names with -Dformats.record=true").containsAll(names);
        }
    }

    /** A type's own parts are listed once, at the first place that has it. */
    private void list(String place, Type type) {
        if (type instanceof ParameterizedType container) {
            Type[] arguments = container.getActualTypeArguments();
            list(place + (arguments.length == 1 ? "[]" : "{}"), arguments[arguments.length - 1]);
            return;
        }
        Class<?> plain = (Class<?>) type;
        names.add(place + ": "
                + (plain.isRecord()
                        ? "object"
                        : plain.isEnum() ? "word" : plain.getSimpleName().toLowerCase(Locale.ROOT)));
        if (plain.isEnum() && listed.add(plain)) {
            Stream.of(plain.getEnumConstants()).forEach(constant -> names.add(place + " = " + Json.write(constant)));
        } else if (plain.isRecord() && listed.add(plain)) {
            Stream.of(plain.getRecordComponents())
                    .forEach(part -> list(place + "." + storedName(part), part.getGenericType()));
        }
    }

    private static String storedName(RecordComponent part) {
        JsonProperty given = part.getAccessor().getAnnotation(JsonProperty.class);
        return given != null
                ? given.value()
                : part.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }
}
