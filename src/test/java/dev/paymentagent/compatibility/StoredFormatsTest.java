package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.paymentagent.run.Json;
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
            event:task run.Task
            event:reading language.Reading
            event:decision run.Decision
            event:brake run.Trip
            event:fallback run.Fallback
            event:overruled run.Ruling
            event:model_usage run.ModelUsage
            event:policy_check decision.PolicyRules$Check
            event:verifier decision.ReportVerifier$Verification
            event:provider_call cashier.Settlements$ProviderCall
            event:approved ledger.Payment$Review
            event:preflight.criticality decision.Preflight$Criticality
            event:preflight.action decision.Preflight$Action
            event run.RunEvent
            event:model_call.question run.ModelCall
            event:model_call.answer run.ModelReply
            event:agent_call.question run.AgentCall
            event:agent_call.answer run.AgentReply
            event:circuit_snapshot.question run.Lookups$Circuit
            event:circuit_snapshot.answer run.CircuitSnapshot
            event:tools_lookup.answer run.Lookups$ToolStates
            event:payee_lookup.question run.Lookups$Payees
            event:payee_lookup.answer run.Lookups$PayeeMatches
            event:payment_lookup.question run.Lookups$Payments
            event:payment_lookup.answer run.Lookups$PaymentMatches
            event:reference_lookup.question run.Lookups$Reference
            event:reference_lookup.answer run.Lookups$ReferenceHolder
            event:allowance_lookup.question run.Lookups$Allowance
            event:allowance_lookup.answer run.Lookups$Standing
            event:score_lookup.question run.Lookups$Score
            event:score_lookup.answer run.Lookups$LastScore
            policies.policy run.Policy
            policies.policy.thresholds:key run.RiskClass
            payments.provider_error payment.ProviderError
            workflow_steps.request cashier.Intake$Parsed
            workflow_steps.status workflow.Step$Status
            circuits.phase circuit.Position$Phase
            sandbox_state.mode sandbox.SandboxMode
            outbox.topic run.Announcer$Topic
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
