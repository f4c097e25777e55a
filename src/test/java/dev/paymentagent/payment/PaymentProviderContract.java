package dev.paymentagent.payment;

import static dev.paymentagent.payment.ProviderAnswer.Kind.CLOSED;
import static dev.paymentagent.payment.ProviderAnswer.Kind.MISSING;
import static dev.paymentagent.payment.ProviderAnswer.Kind.OPEN;
import static dev.paymentagent.payment.ProviderAnswer.Kind.PAID;
import static dev.paymentagent.payment.ProviderAnswer.Kind.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the cashier relies on from every provider. Extend it to check a new one. */
public abstract class PaymentProviderContract {

    protected static final Duration TIME = Duration.ofSeconds(30);
    private static final Map<String, String> TAGS = Map.of("caller", "9f2c", "key", "a&b=\"c\" é");

    protected abstract PaymentProvider provider();

    /** The time by the provider's clock. */
    protected abstract Instant now();

    protected abstract Payer payer();

    /** Arranges for the next confirm to be declined, and returns the payer to use for it. */
    protected abstract Payer decliningPayer();

    /** A payee's account. */
    protected abstract String destination();

    @Test
    void aPreparedChargeMovesNothing() {
        Movement charge = prepared(charge("50.00"));

        assertThat(provider().lookUp(charge, TIME).kind()).isEqualTo(OPEN);
        assertThat(entryOf(charge).state()).isEqualTo(OPEN);
    }

    @Test
    void aConfirmedChargeIsInTheBooksWithAllThatRebuildsIt() {
        Movement charge = paid("50.00");

        assertThat(provider().lookUp(charge, TIME)).isEqualTo(ProviderAnswer.of(PAID, charge.providerId()));
        assertThat(entryOf(charge))
                .usingRecursiveComparison()
                .ignoringFields("createdAt")
                .isEqualTo(new ProviderEntry(
                        charge.providerId(),
                        charge.id(),
                        PaymentKind.CHARGE,
                        charge.money(),
                        PAID,
                        payer(),
                        null,
                        TAGS,
                        now()));
    }

    @Test
    void repeatingEachStepChargesOnce() {
        Movement charge = charge("50.00");
        Movement prepared = prepared(charge);

        assertThat(prepared(charge)).isEqualTo(prepared);
        assertThat(provider().confirm(prepared, TIME).kind()).isEqualTo(PAID);
        assertThat(provider().confirm(prepared, TIME).kind()).isEqualTo(PAID);
        assertThat(entryOf(charge).state()).isEqualTo(PAID);
    }

    @Test
    void twoPaymentsThatLookAlikeAreTwoCharges() {
        assertThat(entryOf(paid("50.00")).providerId())
                .isNotEqualTo(entryOf(paid("50.00")).providerId());
    }

    @Test
    void aCancelShutsOutALateConfirm() {
        Movement charge = prepared(charge("50.00"));

        assertThat(provider().cancel(charge, TIME).kind()).isEqualTo(CLOSED);
        assertThat(provider().confirm(charge, TIME).kind()).isEqualTo(CLOSED);
        assertThat(provider().cancel(charge, TIME).kind()).isEqualTo(CLOSED);
        assertThat(entryOf(charge).state()).isEqualTo(CLOSED);
    }

    @Test
    void aCancelThatComesTooLateSaysPaid() {
        Movement charge = paid("50.00");

        assertThat(provider().cancel(charge, TIME).kind()).isEqualTo(PAID);
        assertThat(entryOf(charge).state()).isEqualTo(PAID);
    }

    @Test
    void aDeclineHasACodeAndCanBeClosed() {
        Movement charge = prepared(charge("50.00", decliningPayer(), null));

        ProviderAnswer answer = provider().confirm(charge, TIME);

        assertThat(answer.kind()).isIn(OPEN, CLOSED);
        assertThat(answer.code()).isIn("card_declined", "generic_decline");
        assertThat(provider().cancel(charge, TIME).kind()).isEqualTo(CLOSED);
        assertThat(entryOf(charge).state()).isEqualTo(CLOSED);
    }

    @Test
    void aRefundSentTwiceRefundsOnceAndIsFoundWithOrWithoutItsId() {
        Movement refund = refund(paid("100.00"), "40.00");
        assertThat(provider().lookUp(refund, TIME).kind()).isEqualTo(MISSING);

        ProviderAnswer first = provider().refund(refund, TIME);

        assertThat(first.kind()).isEqualTo(PAID);
        assertThat(provider().refund(refund, TIME)).isEqualTo(first);
        assertThat(provider().lookUp(refund, TIME)).isEqualTo(first);
        assertThat(provider().lookUp(refund.withProviderId(first.providerId()), TIME))
                .isEqualTo(first);
        assertThat(entryOf(refund))
                .extracting(ProviderEntry::kind, ProviderEntry::money, ProviderEntry::payer, ProviderEntry::tags)
                .containsExactly(PaymentKind.REFUND, refund.money(), null, TAGS);
    }

    @Test
    void refundsStopAtTheAmountCharged() {
        Movement charge = paid("100.00");
        Movement tooMuch = refund(charge, "60.01");

        assertThat(provider().refund(refund(charge, "40.00"), TIME).kind()).isEqualTo(PAID);
        assertThat(provider().refund(tooMuch, TIME).kind()).isEqualTo(REJECTED);
        assertThat(provider().refund(refund(charge, "60.00"), TIME).kind()).isEqualTo(PAID);
        assertThat(provider().lookUp(tooMuch, TIME).kind()).isEqualTo(MISSING);
    }

    @Test
    void racingRefundsNeverExceedTheCharge() throws InterruptedException {
        Movement charge = paid("100.00");
        List<Movement> refunds =
                Stream.generate(() -> refund(charge, "60.00")).limit(6).toList();
        ExecutorService threads = Executors.newFixedThreadPool(refunds.size());

        threads.invokeAll(refunds.stream()
                .<Callable<ProviderAnswer>>map(refund -> () -> provider().refund(refund, TIME))
                .toList());
        threads.shutdown();

        assertThat(refunds)
                .filteredOn(refund -> provider().lookUp(refund, TIME).kind() == PAID)
                .hasSize(1);
    }

    @Test
    void anUnpaidChargeCannotBeRefunded() {
        Movement refund = refund(prepared(charge("50.00")), "50.00");

        assertThat(provider().refund(refund, TIME).kind()).isEqualTo(REJECTED);
    }

    @Test
    void aPayeesChargeKeepsItsDestinationAndCanBeRefunded() {
        Movement charge = prepared(charge("50.00", payer(), destination()));

        assertThat(provider().confirm(charge, TIME).kind()).isEqualTo(PAID);
        assertThat(entryOf(charge).destination()).isEqualTo(destination());
        assertThat(provider().refund(refund(charge, "50.00"), TIME).kind()).isEqualTo(PAID);
    }

    @Test
    void aListIncludesItsStartAndExcludesItsEnd() {
        ProviderEntry entry = entryOf(paid("50.00"));
        Instant at = entry.createdAt();

        assertThat(provider().entries(at, at.plusMillis(1))).contains(entry);
        assertThat(provider().entries(at.minusSeconds(5), at)).doesNotContain(entry);
        assertThat(provider().entries(at.plusMillis(1), at.plusSeconds(5))).doesNotContain(entry);
    }

    protected Movement charge(String dollars) {
        return charge(dollars, payer(), null);
    }

    private static Movement charge(String dollars, Payer payer, String destination) {
        return new Movement(
                newId(), PaymentKind.CHARGE, Money.of(dollars, "USD"), payer, destination, null, null, TAGS);
    }

    protected Movement refund(Movement charge, String dollars) {
        Money money = Money.of(dollars, "USD");
        return new Movement(
                newId(),
                PaymentKind.REFUND,
                money,
                charge.payer(),
                charge.destination(),
                null,
                charge.providerId(),
                TAGS);
    }

    protected Movement prepared(Movement charge) {
        ProviderAnswer answer = provider().prepare(charge, TIME);
        assertThat(answer.kind()).isEqualTo(OPEN);
        assertThat(answer.providerId()).isNotBlank();
        return charge.withProviderId(answer.providerId());
    }

    protected Movement paid(String dollars) {
        Movement charge = prepared(charge(dollars));
        assertThat(provider().confirm(charge, TIME).kind()).isEqualTo(PAID);
        return charge;
    }

    /** The movement's line in the provider's books. Fails unless there is exactly one. */
    protected ProviderEntry entryOf(Movement movement) {
        List<ProviderEntry> found = provider().entries(now().minusSeconds(300), now().plusSeconds(300)).stream()
                .filter(entry -> movement.id().equals(entry.paymentId()))
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    private static String newId() {
        return "pay_" + UUID.randomUUID();
    }
}
