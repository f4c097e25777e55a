package dev.paymentagent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.ledger.TotalsRepository;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.processing.PaymentTool;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "dev.paymentagent";
    private static final String[] PURE = packages("payment agent.api agent.core agent.language circuit.state");
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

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
                .belongToAnyOf(PaymentUpdates.class, TotalsRepository.class)
                .should()
                .onlyBeAccessed()
                .byAnyPackage(packages("ledger processing agent"))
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
