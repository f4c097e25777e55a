package dev.paymentagent.story;

import dev.paymentagent.testing.PostgresInitializer;
import dev.paymentagent.testing.TestDatabases;
import org.junit.jupiter.api.Nested;
import org.springframework.test.context.ContextConfiguration;

/** Repeats on PostgreSQL the stories that depend on the database's locks: races, claims and leases. The month's sums are repeated too. */
class PostgresStoriesIT {

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Idempotency extends IdempotencyTest {

        @Override
        String newDatabaseUrl() {
            return TestDatabases.newPostgresUrl();
        }
    }

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class LimitsAndApproval extends LimitsAndApprovalTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Refunds extends RefundsTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Budgets extends BudgetsTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Duplicates extends DuplicatesTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class RuntimeCallers extends RuntimeCallersTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class SecondApproval extends SecondApprovalTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class PayeeTrust extends PayeeTrustTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Conversations extends ConversationTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Schedule extends ScheduleTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Books extends BooksTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class MonthEnd extends MonthEndTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class WorkflowRecovery extends WorkflowRecoveryTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Suspension extends SuspensionTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Bounds extends BoundsTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Tokens extends TokensTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class BankPayments extends BankPaymentsTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class BankReports extends BankReportsTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Batches extends BatchesTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Evidence extends EvidenceTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class ClosedMonth extends ClosedMonthTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class FinanceAccess extends FinanceAccessTest {}

    @Nested
    @ContextConfiguration(initializers = PostgresInitializer.class)
    class Erasure extends ErasureTest {}
}
