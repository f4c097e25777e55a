package dev.paymentagent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.paymentagent.cashier.PaymentTool;
import dev.paymentagent.ledger.Totals;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.PaymentProvider;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

    private static final String ROOT = "dev.paymentagent";
    private static final String[] PURE = packages("payment language run decision");
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

    @Test
    void packagesHaveNoCycles() {
        slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(CODE);
    }

    @ParameterizedTest(name = "{0} knows only: {1}")
    @CsvSource({
        "payment, ''",
        "language, payment",
        "run, payment",
        "decision, payment language run",
        "store, payment",
        "metrics, payment run",
        "events, payment run store http",
        "http, payment run",
        "circuit, payment run store",
        "model, payment run http",
        "risk, payment run http",
        "stripe, payment http",
        "sandbox, payment run store",
        "ledger, payment language run store",
        "settings, payment run decision model risk sandbox",
        "cashier, payment language run decision store ledger settings circuit model risk sandbox metrics http",
        "replay, payment language run decision settings sandbox",
        "api, payment run store ledger settings circuit cashier replay",
        "workflow, payment run decision store ledger settings circuit metrics cashier api",
        "check, payment run store ledger settings model risk stripe sandbox http cashier replay",
        "mcp, payment run store ledger settings metrics cashier api"
    })
    void aPackageKnowsOnlyThoseBelowIt(String name, String known) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(name))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage(ROOT + "..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packages(name + " " + known))))
                .check(CODE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CODE.getPackage(ROOT).getSubpackages()).allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void theCoreUsesNoSpringSqlOrNetwork() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..", "java.sql..", "java.net..", "java.nio.file..", "org.slf4j..")
                .check(CODE);
    }

    @Test
    void theCoreUsesNoSystemClockOrRandomness() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .accessTargetWhere(access(
                        "reads the time or dice",
                        access -> access.getTarget()
                                .getFullName()
                                .matches(
                                        "java\\..*(\\.now|\\.system\\w+|currentTimeMillis|nanoTime|[Rr]andom)[.(U].*")))
                .check(CODE);
    }

    @Test
    void onlyThePaymentToolCallsAProvider() {
        Set<String> remote = Set.of("prepare", "confirm", "refund", "lookUp", "cancel", "entries");
        noClasses()
                .that()
                .areNotAssignableTo(PaymentTool.class)
                .and()
                .areNotAssignableTo(PaymentProvider.class)
                .and()
                .resideOutsideOfPackage(ROOT + ".replay")
                .should()
                .accessTargetWhere(access(
                        "calls a provider",
                        access -> access.getTargetOwner().isAssignableTo(PaymentProvider.class)
                                && remote.contains(access.getName())))
                .because("replay pays only into a sandbox of its own, which ReplayIsolationTest proves")
                .check(CODE);
    }

    @Test
    void onlyTheCashierChangesAPayment() {
        classes()
                .that()
                .belongToAnyOf(Transitions.class, Totals.class)
                .should()
                .onlyBeAccessed()
                .byAnyPackage(packages("cashier ledger"))
                .check(CODE);
    }

    private static DescribedPredicate<JavaAccess<?>> access(String description, Predicate<JavaAccess<?>> test) {
        return DescribedPredicate.describe(description, test);
    }

    private static String[] packages(String names) {
        return Arrays.stream(names.strip().split(" "))
                .map(name -> ROOT + "." + name + "..")
                .toArray(String[]::new);
    }
}
