package dev.paymentagent.provider.stripe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Deadlines, and requests that overtake each other. */
class StripeTimingTest extends OnFakeStripe {

    private static final ProviderAnswer TIMED_OUT = ProviderAnswer.failure(Kind.UNKNOWN, "timeout");

    @Test
    void theDeadlineCoversATrickledBody() {
        Movement charge = prepared(charge());
        stripe.next(Endpoint.CONFIRM, Fault.commitThenTrickle());

        assertThat(provider.confirm(charge, Duration.ofMillis(500))).isEqualTo(TIMED_OUT);
    }

    @Test
    void withNoTimeLeftNothingIsSent() {
        Movement charge = prepared(charge());

        assertThat(provider.confirm(charge, Duration.ZERO))
                .isEqualTo(ProviderAnswer.failure(Kind.UNAVAILABLE, "timeout"));
        assertThat(stripe.requests(Endpoint.CONFIRM)).isEmpty();
    }

    @Test
    void aRefusedConnectionCertainlyMovedNothing() {
        Movement charge = prepared(charge());
        stripe.stopListening();

        assertThat(new StripeProvider(stripe.settings()).confirm(charge, TIME))
                .isEqualTo(ProviderAnswer.failure(Kind.UNAVAILABLE, "connection_refused"));
    }

    @Test
    void aConfirmThatArrivesAfterTheCancelBounces() {
        Movement charge = prepared(charge());
        Hold hold = Hold.inTransit();
        CompletableFuture<ProviderAnswer> confirm = confirmHeld(charge, hold);

        assertThat(provider.cancel(charge, TIME).kind()).isEqualTo(Kind.CLOSED);
        hold.release();

        assertThat(confirm.join().kind()).isEqualTo(Kind.CLOSED);
        assertThat(stripe.charges()).isEmpty();
    }

    @Test
    void aCancelThatLosesToAnUnansweredConfirmSaysPaid() {
        Movement charge = prepared(charge());
        Hold hold = Hold.afterCommit();
        CompletableFuture<ProviderAnswer> confirm = confirmHeld(charge, hold);

        assertThat(provider.cancel(charge, TIME).kind()).isEqualTo(Kind.PAID);
        hold.release();

        assertThat(confirm.join().kind()).isEqualTo(Kind.PAID);
    }

    @Test
    void aCopyOfARunningConfirmIsStillProcessing() {
        Movement charge = prepared(charge());
        Hold hold = Hold.whileRunning();
        CompletableFuture<ProviderAnswer> confirm = confirmHeld(charge, hold);

        assertThat(provider.confirm(charge, TIME).kind()).isEqualTo(Kind.PROCESSING);
        hold.release();

        assertThat(confirm.join().kind()).isEqualTo(Kind.PAID);
        assertThat(stripe.charges()).hasSize(1);
    }

    @Test
    void aStored500IsReplayedEvenAfterTheChargeRollsForward() {
        Movement charge = prepared(charge());
        stripe.next(Endpoint.CONFIRM, Fault.stored500(false));
        provider.confirm(charge, TIME);

        stripe.succeed(charge.providerId());

        assertThat(provider.confirm(charge, TIME).kind()).isEqualTo(Kind.UNKNOWN);
        assertThat(provider.lookUp(charge, TIME).kind()).isEqualTo(Kind.PAID);
    }

    @Test
    void aRefundsKeyProtectsItForADayAndNoLonger() {
        Movement refund = refund(paid(charge()));
        provider.refund(refund, TIME);

        clock.advance(Duration.ofHours(23));
        provider.refund(refund, TIME);
        assertThat(stripe.refunds()).hasSize(1);

        clock.advance(Duration.ofHours(1));
        provider.refund(refund, TIME);
        assertThat(stripe.refunds()).hasSize(2);
    }

    private CompletableFuture<ProviderAnswer> confirmHeld(Movement charge, Hold hold) {
        stripe.next(Endpoint.CONFIRM, hold);
        var confirm = CompletableFuture.supplyAsync(() -> provider.confirm(charge, TIME));
        hold.awaitArrival();
        return confirm;
    }
}
