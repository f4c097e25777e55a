package dev.paymentagent.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.paymentagent.decision.DecisionEngine;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.provider.sandbox.SandboxBooks;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.run.RunRepository;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Follows every dependency from the replay package, however indirect, and allows only what cannot touch anything live. */
class ReplayIsolationTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .importUrl(Replay.class.getProtectionDomain().getCodeSource().getLocation());

    private static final Pattern HARMLESS = Pattern.compile(String.join(
            "|",
            "dev\\.paymentagent\\.(replay|language|decision|rules|payment|json)\\.[A-Z].*",
            "dev\\.paymentagent\\.circuit\\.Circuit(Snapshot|State)",
            "dev\\.paymentagent\\.payee\\.PayeeEntry.*",
            "dev\\.paymentagent\\.caller\\.(ApiKey|Caller|CallerSnapshot|CustomerToken|Limits|LimitSettings|PayeeScope|Powers|Role|Suspension|TrustModel)(\\$.*)?",
            "dev\\.paymentagent\\.caller\\.Tool(Arguments|Call|Schema|Switches)?(\\$.*)?",
            "io\\.swagger\\.v3\\.oas\\.annotations\\..*",
            "dev\\.paymentagent\\.provider\\.sandbox\\.(Sandbox(Provider|Books|Entry|Mode|Outsider|Shop|Status)|InMemorySandboxBooks)(\\$.*)?",
            "dev\\.paymentagent\\.agent\\.ThresholdSettings",
            "org\\.springframework\\.boot\\.context\\.properties\\.ConfigurationProperties",
            "java\\.(lang|util|math|time|text|nio\\.charset)\\..*",
            "java\\.(io\\.(PrintStream|InputStream|(Unchecked)?IOException)|nio\\.(Byte|Char)Buffer|security\\.(MessageDigest|NoSuchAlgorithmException))",
            "(tools\\.jackson|com\\.fasterxml\\.jackson|org\\.jspecify)\\..*",
            "org\\.iban4j\\..*|com\\.ibm\\.icu\\.text\\.Transliterator",
            "[a-z]+"));

    @Test
    void replayReachesNoLedgerCircuitAgentProviderNetworkOrSpring() {
        assertThat(reachedFrom(replayClasses()))
                .contains(DecisionEngine.class.getName(), SandboxProvider.class.getName());
        assertThat(forbiddenFrom(replayClasses())).isEmpty();
    }

    @Test
    void replayCannotBeHandedAProvider() {
        assertThat(replayClasses()).noneMatch(ReplayIsolationTest::takesAProvider);
        assertThat(takesAProvider(MAIN.get(PaymentTool.class))).isTrue();
    }

    @Test
    void theCheckFindsALeakThatIsSeveralStepsAway() {
        JavaClass recordings = MAIN.get(RecordingService.class);

        assertThat(recordings.getDirectDependenciesFromSelf())
                .noneMatch(direct -> direct.getTargetClass().getName().startsWith("java.sql"));
        assertThat(forbiddenFrom(List.of(recordings))).contains("java.sql.ResultSet", RunRepository.class.getName());
    }

    private static List<JavaClass> replayClasses() {
        return MAIN.stream()
                .filter(type -> type.getPackageName().equals(Replay.class.getPackageName()))
                .filter(type -> !type.getSimpleName().equals("package-info"))
                // These read a request and a stored run, and then hand over plain values.
                .filter(type -> !type.getName().matches(".*[.](ReplayController|ReplaysRequest|RecordingService).*"))
                .toList();
    }

    private static boolean takesAProvider(JavaClass type) {
        return type.getCodeUnits().stream()
                .flatMap(unit -> unit.getAllInvolvedRawTypes().stream())
                .anyMatch(taken ->
                        taken.isAssignableTo(PaymentProvider.class) || taken.isAssignableTo(SandboxBooks.class));
    }

    private static List<String> forbiddenFrom(List<JavaClass> start) {
        return reachedFrom(start).stream()
                .filter(name -> !HARMLESS.matcher(name).matches())
                .toList();
    }

    /** Libraries are listed, but not entered. */
    private static Set<String> reachedFrom(List<JavaClass> start) {
        Set<String> reached = new TreeSet<>();
        Deque<JavaClass> waiting = new ArrayDeque<>(start);
        while (!waiting.isEmpty()) {
            JavaClass type = waiting.poll().getBaseComponentType();
            if (reached.add(type.getName()) && MAIN.contain(type.getName())) {
                type.getDirectDependenciesFromSelf().stream()
                        .map(Dependency::getTargetClass)
                        .forEach(waiting::add);
            }
        }
        return reached;
    }
}
