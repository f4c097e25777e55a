package dev.paymentagent.ledger;

import static dev.paymentagent.payment.PaymentStatus.AWAITING_APPROVAL;
import static dev.paymentagent.payment.PaymentStatus.CANCELLED;
import static dev.paymentagent.payment.PaymentStatus.DECLINED;
import static dev.paymentagent.payment.PaymentStatus.FAILED;
import static dev.paymentagent.payment.PaymentStatus.PENDING;
import static dev.paymentagent.payment.PaymentStatus.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.database.DatabaseConfiguration;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.rules.RefusalException;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.web.ConsoleLinks;
import dev.paymentagent.web.PublicUrlSettings;
import dev.paymentagent.web.RequestReader;
import dev.paymentagent.webhook.EventPublisher;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.util.Currency;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.test.autoconfigure.AutoConfigureTestDatabase;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.context.annotation.FilterType;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** The ledger on SQLite with the real migrations. It makes its own transactions, so the test opens none around it. */
@JdbcTest(
        properties = {"payments.data-dir=target/ledger-test-${random.uuid}", "payments.limits.USD.per-day=100"},
        includeFilters =
                @Filter(
                        type = FilterType.REGEX,
                        pattern =
                                "dev.paymentagent.(ledger|audit|budget|run|caller|payee)[.](?!.*Controller).*(?<!Test)"))
@AutoConfigureTestDatabase(replace = AutoConfigureTestDatabase.Replace.NONE)
@Transactional(propagation = Propagation.NOT_SUPPORTED)
@Import({DatabaseConfiguration.class, Locks.class, ConsoleLinks.class})
@MockitoBean(types = RequestReader.class)
@EnableConfigurationProperties({PublicUrlSettings.class, CompanyCalendar.class})
class LedgerTest {

    private static final Currency USD = Currency.getInstance("USD");
    private static final String CALLER = "local";
    private static final FakeClock CLOCK = new FakeClock();
    private static final CircuitSnapshot CIRCUIT = new CircuitSnapshot(
            CircuitSnapshot.PAYMENT_SERVICE,
            CircuitState.CLOSED,
            true,
            false,
            0,
            3,
            Duration.ofSeconds(60),
            Duration.ZERO,
            null,
            CLOCK.instant());
    private static final List<EventPublisher.Topic> PUBLISHED = new CopyOnWriteArrayList<>();

    @TestConfiguration
    static class Collaborators {
        @Bean
        Clock clock() {
            return CLOCK;
        }

        @Bean
        Ids ids() {
            return new Ids(CLOCK, new Random(1));
        }

        @Bean
        MeterRegistry meters() {
            return new SimpleMeterRegistry();
        }

        @Bean
        EventPublisher publisher() {
            return (topic, data) -> PUBLISHED.add(topic);
        }

        @Bean
        PaymentProvider provider() {
            return SandboxProvider.inMemory(CLOCK);
        }
    }

    private record Wanted(String dollars, Payment charge, String doubt) {}

    private String lastRunId;

    @Autowired
    Ledger ledger;

    @Autowired
    OrderLedger orders;

    @Autowired
    RunRecorder recorder;

    @Autowired
    Transactions transactions;

    @Autowired
    BudgetMeter budgets;

    @Autowired
    ApprovalLedger approvalLedger;

    @Autowired
    CheckLedger schedule;

    @Autowired
    PaymentRepository payments;

    @Autowired
    RunRepository runs;

    @Autowired
    ReferenceRepository references;

    @Autowired
    IdempotencyKeyRepository keys;

    @Autowired
    Ids ids;

    @BeforeEach
    void startANewDay() {
        CLOCK.advance(Duration.ofDays(1));
        PUBLISHED.clear();
    }

    @Test
    void openingStoresThePaymentWithItsRunKeyReferenceAndShareOfTheLimit() {
        Payment payment = open(charge("60"), "first");

        assertThat(payments.get(payment.id())).isEqualTo(payment);
        assertThat(payment.status()).isEqualTo(PENDING);
        assertThat(outcomeOf(payment)).isEqualTo(RunOutcome.PENDING);
        assertThat(holdsKey("first")).isTrue();
        assertThat(holdsReference("first")).isTrue();
        assertThat(spentToday()).isEqualByComparingTo("60");
    }

    @Test
    void aPaymentOverTheDailyLimitLeavesNothingBehind() {
        open(charge("60"), "within");

        RefusalException refused = refusalOf(charge("41"), "over");

        assertThat(refused.code()).isEqualTo(ErrorCode.POLICY_DENIED);
        assertThat(runs.find(lastRunId)).isEmpty();
        assertThat(holdsKey("over")).isFalse();
        assertThat(holdsReference("over")).isFalse();
        assertThat(spentToday()).isEqualByComparingTo("60");
    }

    @Test
    void aSecondPaymentWithTheSameKeyIsRefused() {
        open(charge("10"), "twice");

        assertThat(refusalOf(charge("10"), "twice").code()).isEqualTo(ErrorCode.IN_PROGRESS);
        assertThat(spentToday()).isEqualByComparingTo("10");
    }

    @ParameterizedTest
    @CsvSource({
        "PAID,        SUCCEEDED, 60, true,  true",
        "REJECTED,    DECLINED,  0,  true,  false",
        "UNAVAILABLE, FAILED,    0,  false, false",
        "UNKNOWN,     PENDING,   60, true,  true",
        "PROCESSING,  PENDING,   60, true,  true",
        "OPEN,        PENDING,   60, true,  true"
    })
    void theProvidersAnswerDecidesWhatIsKept(
            Kind answer, PaymentStatus status, String spent, boolean key, boolean reference) {
        Payment payment = attempt(open(charge("60"), answer.name()), answer);

        assertThat(payment.status()).isEqualTo(status);
        assertThat(outcomeOf(payment)).isEqualTo(RunOutcome.of(status));
        assertThat(spentToday()).isEqualByComparingTo(spent);
        assertThat(holdsKey(answer.name())).isEqualTo(key);
        assertThat(holdsReference(answer.name())).isEqualTo(reference);
        assertThat(PUBLISHED.contains(EventPublisher.Topic.PAYMENT_SETTLED)).isEqualTo(status.isFinal());
    }

    @Test
    void aFailureAfterTheLeaseKeepsTheKeyBecauseARepeatMayHaveBeenToldPending() {
        Payment pending = open(charge("60"), "late");
        CLOCK.advance(Duration.ofMinutes(1));

        assertThat(attempt(pending, Kind.UNAVAILABLE).status()).isEqualTo(FAILED);
        assertThat(holdsKey("late")).isTrue();
    }

    @Test
    void anAttemptThatTheReconcilerHasTakenOverCanNoLongerSend() {
        Payment stalled = open(charge("60"), "stalled");
        schedule.claim(stalled).orElseThrow();

        assertThat(ledger.markSent(stalled, "provider_1")).isFalse();
        assertThat(payments.get(stalled.id()).tracking().sentAt()).isNull();
    }

    @Test
    void aHeldPaymentCountsTowardsTheLimitOnceAndOnlyWhenApproved() {
        Payment held = open(held("60"), "held");
        assertThat(spentToday()).isZero();
        assertThat(PUBLISHED).containsExactly(EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED);

        assertThat(approvalLedger.approve(held, review(), true)).isInstanceOf(ApprovalLedger.Approval.Approved.class);
        assertThat(approvalLedger.approve(held, review(), true)).isInstanceOf(ApprovalLedger.Approval.NotWaiting.class);
        assertThat(approvalLedger.cancel(held, UnpaidCause.REJECTED, review())).isFalse();
        assertThat(spentToday()).isEqualByComparingTo("60");
    }

    @Test
    void anApprovalOverTheLimitLeavesThePaymentWaiting() {
        Payment held = open(held("60"), "denied");
        open(charge("50"), "meanwhile");

        assertThat(approvalLedger.approve(held, review(), true)).isInstanceOf(ApprovalLedger.Approval.Denied.class);
        assertThat(payments.get(held.id())).isEqualTo(held);
        assertThat(spentToday()).isEqualByComparingTo("50");
    }

    @Test
    void anApprovalThatTheCircuitRefusesIsUndone() {
        Payment held = open(held("60"), "undone");
        Payment approved = ((ApprovalLedger.Approval.Approved) approvalLedger.approve(held, review(), true)).payment();

        Payment after = ledger.recordAttempt(approved, new Attempt.Refused(), Attempt.Trigger.APPROVAL, CIRCUIT)
                .payment();

        assertThat(after.status()).isEqualTo(AWAITING_APPROVAL);
        assertThat(after.reviews().decision()).isNull();
        assertThat(spentToday()).isZero();
    }

    @Test
    void aRejectedPaymentKeepsItsKeyAndFreesItsReference() {
        Payment held = open(held("60"), "rejected");

        assertThat(approvalLedger.cancel(held, UnpaidCause.REJECTED, review())).isTrue();
        assertThat(payments.get(held.id()).status()).isEqualTo(CANCELLED);
        assertThat(holdsKey("rejected")).isTrue();
        assertThat(holdsReference("rejected")).isFalse();
    }

    @Test
    void refundsCannotExceedTheirChargeAndOneThatFailsGivesItsShareBack() {
        Payment charge = attempt(open(charge("60"), "refunded"), Kind.PAID);
        Payment first = open(refund("40", charge), "refund 1");
        assertThat(refusalOf(refund("21", charge), "refund 2").code()).isEqualTo(ErrorCode.POLICY_DENIED);

        attempt(first, Kind.REJECTED);
        open(refund("60", charge), "refund 3");

        assertThat(payments.get(charge.id()).refunds().total())
                .isEqualTo(charge.terms().money());
    }

    @Test
    void aCorrectionCountsTheMoneyAgainAndFlagsThePayment() {
        Payment declined = attempt(open(charge("60"), "corrected"), Kind.REJECTED);
        assertThat(declined.status()).isEqualTo(DECLINED);

        ledger.correct(declined, Settlement.paid("provider_1"), List.of());

        Payment corrected = payments.get(declined.id());
        assertThat(corrected.status()).isEqualTo(SUCCEEDED);
        assertThat(corrected.tracking().flagged()).isTrue();
        assertThat(spentToday()).isEqualByComparingTo("60");
        assertThat(holdsReference("corrected")).isTrue();
    }

    @Test
    void aChangeThatIsNotInTheTableIsABug() {
        Payment held = open(held("60"), "illegal");

        assertThatIllegalStateException()
                .isThrownBy(() -> ledger.settle(held, Settlement.paid("provider_1"), List.of()));
        assertThat(payments.get(held.id())).isEqualTo(held);
    }

    private static Payment.Review review() {
        return new Payment.Review("approver", null, CLOCK.instant());
    }

    private static Wanted charge(String dollars) {
        return new Wanted(dollars, null, null);
    }

    private static Wanted held(String dollars) {
        return new Wanted(dollars, null, "It is large.");
    }

    private static Wanted refund(String dollars, Payment charge) {
        return new Wanted(dollars, charge, null);
    }

    private RefusalException refusalOf(Wanted wanted, String name) {
        return catchThrowableOfType(RefusalException.class, () -> open(wanted, name));
    }

    /** @param name serves as both the idempotency key and the reference */
    private Payment open(Wanted wanted, String name) {
        lastRunId = ids.next("run");
        String id = ids.next("pay");
        Money money = Money.of(wanted.dollars(), "USD");
        Labels labels = Labels.of(name, null);
        var source = new PaymentTerms.Source(new IdempotencyKey(name, "fingerprint"), DecidedBy.RULES, Origin.SERVICE);
        PaymentTerms terms = wanted.charge() != null
                ? wanted.charge().refundTerms(lastRunId, CALLER, money, true, labels, source)
                : new PaymentTerms(
                        lastRunId,
                        CALLER,
                        PaymentKind.CHARGE,
                        money,
                        new Payer("cus_1", "pm_1"),
                        PaymentTerms.Recipient.of(null, money),
                        null,
                        labels,
                        source);
        return transactions.write(() -> {
            recorder.recordImport(terms, id, PENDING, CLOCK.instant());
            return orders.open(
                            id,
                            new PaymentOrder(
                                    terms,
                                    PaymentOrder.Dispatch.NOW,
                                    null,
                                    null,
                                    wanted.doubt(),
                                    null,
                                    false,
                                    PaymentOrder.Purpose.PAYMENT,
                                    null))
                    .payment();
        });
    }

    private Payment attempt(Payment pending, Kind answer) {
        Attempt attempt = new Attempt.Made(ProviderAnswer.of(answer, "provider_1"), false);
        return ledger.recordAttempt(pending, attempt, Attempt.Trigger.REQUEST, CIRCUIT)
                .payment();
    }

    private RunOutcome outcomeOf(Payment payment) {
        return runs.find(payment.terms().runId()).orElseThrow().outcome();
    }

    private boolean holdsKey(String name) {
        return keys.find(name, CLOCK.instant()).isPresent();
    }

    private boolean holdsReference(String name) {
        return references.holder(CALLER, Labels.hashOf(name), "another run").isPresent();
    }

    private BigDecimal spentToday() {
        return budgets.dailyTotal(CALLER, PaymentKind.CHARGE, USD, CLOCK.instant());
    }
}
