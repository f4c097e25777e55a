package dev.paymentagent.provider.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentProviderContract;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.testing.FakeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The provider contract plus the fault switch, for either kind of books. */
abstract class SandboxContract extends PaymentProviderContract {

    final FakeClock clock = new FakeClock();

    @Override
    protected abstract SandboxProvider provider();

    @Override
    protected Instant now() {
        return clock.instant();
    }

    @Override
    protected Payer payer() {
        return SandboxProvider.DEFAULT_PAYER;
    }

    @Override
    protected Payer decliningPayer() {
        provider().switchTo(SandboxMode.DECLINE);
        return payer();
    }

    @Override
    protected String destination() {
        return "acct_dana";
    }

    @Test
    void countsOneCallForEachAttemptOrLookUp() {
        Movement charge = paid("50.00");
        provider().refund(refund(charge, "10.00"), TIME);
        provider().lookUp(charge, TIME);
        provider().cancel(charge, TIME);

        assertThat(provider().status()).isEqualTo(new SandboxStatus(SandboxMode.UP, 3, 1, 1));
    }

    @Test
    void downFailsEveryCallAndMovesNothing() {
        Movement paid = paid("50.00");
        Movement open = prepared(charge("50.00"));
        provider().switchTo(SandboxMode.DOWN);

        assertThat(List.of(
                        provider().prepare(charge("50.00"), TIME),
                        provider().confirm(open, TIME),
                        provider().refund(refund(paid, "10.00"), TIME),
                        provider().lookUp(paid, TIME),
                        provider().cancel(open, TIME)))
                .extracting(ProviderAnswer::kind)
                .containsOnly(Kind.UNAVAILABLE);
        assertThatThrownBy(() -> provider().entries(now(), now())).hasMessageContaining("down");
        assertThat(provider().status()).isEqualTo(new SandboxStatus(SandboxMode.DOWN, 5, 1, 0));
    }

    @Test
    void aDeclinedRefundStaysDeclinedAndUsesUpNothing() {
        Movement charge = paid("50.00");
        Movement refund = refund(charge, "50.00");
        provider().switchTo(SandboxMode.DECLINE);

        ProviderAnswer declined = provider().refund(refund, TIME);
        provider().switchTo(SandboxMode.UP);

        assertThat(declined)
                .extracting(ProviderAnswer::kind, ProviderAnswer::code)
                .containsExactly(Kind.CLOSED, "card_declined");
        assertThat(provider().refund(refund, TIME)).isEqualTo(declined);
        assertThat(provider().refund(refund(charge, "50.00"), TIME).kind()).isEqualTo(Kind.PAID);
    }

    @ParameterizedTest
    @CsvSource({"SLOW, timeout", "LOSE_REPLY, reply_lost"})
    void theMoneyMovesThoughTheReplyNeverComes(SandboxMode mode, String code) {
        provider().switchTo(mode);
        Movement charge = prepared(charge("50.00"));
        Movement refund = refund(charge, "10.00");
        ProviderAnswer unknown = ProviderAnswer.failure(Kind.UNKNOWN, code);

        assertThat(provider().confirm(charge, Duration.ofMillis(10))).isEqualTo(unknown);
        assertThat(provider().refund(refund, Duration.ofMillis(10))).isEqualTo(unknown);
        assertThat(provider().lookUp(charge, TIME).kind()).isEqualTo(Kind.PAID);
        assertThat(provider().lookUp(refund, TIME).kind()).isEqualTo(Kind.PAID);
    }
}
