package dev.paymentagent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.testing.ControllerSlice;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.RestController;

class ArchitectureTest {

    private static final String ROOT = "dev.paymentagent";
    private static final String[] PURE = packages("payment language rules decision");
    private static final JavaClasses CODE = new ClassFileImporter()
            .importUrl(PaymentTool.class.getProtectionDomain().getCodeSource().getLocation());

    /** From the bottom up, as in docs/architecture.md. A provider that a user adds is in no layer. */
    private static final List<String> LAYERS = List.of(
            "payment",
            "json remote language calendar",
            "csv",
            "database worker admission web",
            "audit webhook caller payee circuit",
            "rules decision budget document run",
            "ledger",
            "agent",
            "processing",
            "reconciliation workflow incident report bank batch erasure mcp security replay provider.sandbox provider.stripe provider.none",
            "app cli");

    @Test
    void packagesHaveNoCycles() {
        slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void noPackageDependsOnAHigherLayer() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(String.join(" ", LAYERS.subList(0, layer))))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.get(layer)))
                    .check(CODE);
        }
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CODE).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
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
                .and()
                // It is handed its clock and its generator.
                .doNotBelongToAnyOf(Ids.class)
                .should()
                .accessTargetWhere(access(
                        "reads the time or a random number",
                        access -> access.getTarget()
                                .getFullName()
                                .matches(
                                        "java\\..*(\\.now|\\.system\\w+|currentTimeMillis|nanoTime|[Rr]andom)[.(U].*")))
                .check(CODE);
    }

    @Test
    void onlyThePaymentToolCallsAProvider() {
        Set<String> remote = Set.of(
                "prepare",
                "confirm",
                "refund",
                "lookUp",
                "findPrepared",
                "cancel",
                "entries",
                "refunds",
                "refundsOf",
                "disputes",
                "disputesOf",
                "findCharge",
                "describeCharge",
                "findCharges",
                "findCustomer",
                "findCustomers");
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
    void theLedgerKnowsNothingOfTheAgent() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("ledger rules"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("decision agent"))
                .check(CODE);
    }

    @Test
    void theCoreUsesOnlyTheValuesOfOtherPackages() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat(
                        DescribedPredicate.describe("are beans", type -> type.isMetaAnnotatedWith(Component.class)))
                .check(CODE);
    }

    @Test
    void everyControllerHasASliceTest() {
        assertThat(CODE)
                .filteredOn(type -> type.isAnnotatedWith(RestController.class))
                .extracting(type -> type.getName() + "Test")
                .allMatch(test -> ControllerSlice.class.isAssignableFrom(ClassUtils.resolveClassName(test, null)));
    }

    @Test
    void onlyTheLedgerChangesAPayment() {
        classes()
                .that()
                .areAssignableTo(PaymentUpdates.class)
                .should()
                .onlyBeAccessed()
                .byClassesThat()
                .haveNameMatching(".*[.]ledger[.](\\w*Ledger|Reservations|PaymentUpdates)")
                .check(CODE);
    }

    private static DescribedPredicate<JavaAccess<?>> access(String description, Predicate<JavaAccess<?>> test) {
        return DescribedPredicate.describe(description, test);
    }

    private static String[] packages(String names) {
        return Arrays.stream(names.strip().split(" "))
                .map(name -> ROOT + "." + name)
                .toArray(String[]::new);
    }
}
