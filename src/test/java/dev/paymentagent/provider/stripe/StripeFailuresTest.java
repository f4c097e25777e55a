package dev.paymentagent.provider.stripe;

import static dev.paymentagent.payment.ProviderAnswer.Kind.CLOSED;
import static dev.paymentagent.payment.ProviderAnswer.Kind.MISSING;
import static dev.paymentagent.payment.ProviderAnswer.Kind.OPEN;
import static dev.paymentagent.payment.ProviderAnswer.Kind.PAID;
import static dev.paymentagent.payment.ProviderAnswer.Kind.PROCESSING;
import static dev.paymentagent.payment.ProviderAnswer.Kind.REJECTED;
import static dev.paymentagent.payment.ProviderAnswer.Kind.UNAVAILABLE;
import static dev.paymentagent.payment.ProviderAnswer.Kind.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class StripeFailuresTest extends OnFakeStripe {

    private static final int MOVED = 1;
    private static final int NOT_MOVED = 0;

    record Failure(String name, Fault fault, Kind kind, String code, int moved) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Failure> failures() {
        return Stream.of(
                new Failure("400", Fault.invalidRequest(), REJECTED, "parameter_invalid_integer", NOT_MOVED),
                new Failure("404", error(404, "invalid_request_error"), REJECTED, "invalid_request", NOT_MOVED),
                new Failure("401", Fault.unauthorized(), UNAVAILABLE, "provider_key_refused", NOT_MOVED),
                new Failure("403", error(403, "invalid_request_error"), UNAVAILABLE, "provider_key_refused", NOT_MOVED),
                new Failure("409", Fault.conflict(), PROCESSING, "idempotency_key_in_use", NOT_MOVED),
                new Failure("key reused", error(400, "idempotency_error"), PROCESSING, "idempotency_error", NOT_MOVED),
                new Failure(
                        "402, not a decline",
                        error(402, "invalid_request_error"),
                        REJECTED,
                        "invalid_request",
                        NOT_MOVED),
                new Failure("424", error(424, "api_error"), UNKNOWN, "http_424", NOT_MOVED),
                new Failure("503, told to retry", Fault.unavailable(), UNKNOWN, "http_503", NOT_MOVED),
                new Failure("500, unpaid", Fault.stored500(false), UNKNOWN, "http_500", NOT_MOVED),
                new Failure("500, paid", Fault.stored500(true), UNKNOWN, "http_500", MOVED),
                new Failure("request lost", Fault.dropRequest(), UNKNOWN, "connection_lost", NOT_MOVED),
                new Failure("reply lost", Fault.commitThenDrop(), UNKNOWN, "connection_lost", MOVED),
                new Failure("server gone", Fault.commitThenStopListening(), UNKNOWN, "connection_lost", MOVED),
                unreadable("empty 502", FakeReply.raw(502, "")),
                unreadable("a proxy's 403", FakeReply.raw(403, "<html>Forbidden</html>")),
                unreadable("a proxy's 429", FakeReply.raw(429, "{}")),
                unreadable("empty 200", FakeReply.raw(200, "")),
                unreadable("empty object", FakeReply.raw(200, "{}")),
                unreadable("cut JSON", FakeReply.raw(200, "{\"status\":\"succeeded\",")),
                unreadable("redirect", FakeReply.raw(307, "").withHeader("Location", "/v1/elsewhere")),
                new Failure("huge reply", padded(), UNKNOWN, "connection_lost", MOVED),
                new Failure("new status", edited("\"status\":\"", "$0x"), UNKNOWN, "unreadable_reply", MOVED),
                new Failure("other amount", edited("\"amount\":", "$01"), UNKNOWN, "reply_mismatch", MOVED),
                new Failure("other currency", edited("usd", "eur"), UNKNOWN, "reply_mismatch", MOVED),
                new Failure("other object", edited("pi_fake|pay_", "$09"), UNKNOWN, "reply_mismatch", MOVED));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aConfirmIsSentOnceAndClaimsOnlyWhatIsCertain(Failure failure) {
        Movement charge = prepared(charge());
        stripe.next(Endpoint.CONFIRM, failure.fault());

        assertAnswer(provider.confirm(charge, TIME), failure.kind(), failure);
        assertThat(stripe.requests())
                .extracting(FakeRequest::endpoint)
                .containsExactly(Endpoint.CREATE, Endpoint.CONFIRM);
        assertThat(stripe.charges()).hasSize(failure.moved());

        stripe.heal();
        assertThat(provider.lookUp(charge, TIME).kind()).isEqualTo(failure.moved() == MOVED ? PAID : OPEN);
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aRefundIsSentOnceAndClaimsOnlyWhatIsCertain(Failure failure) {
        Movement refund = refund(paid(charge()));
        stripe.next(Endpoint.REFUND, failure.fault());

        assertAnswer(provider.refund(refund, TIME), failure.kind(), failure);
        assertThat(stripe.requests(Endpoint.REFUND)).hasSize(1);
        assertThat(stripe.refunds()).hasSize(failure.moved());

        stripe.heal();
        clock.advance(Duration.ofHours(25));
        assertThat(provider.lookUp(refund, TIME).kind()).isEqualTo(failure.moved() == MOVED ? PAID : MISSING);
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aFailedPrepareSaysWhetherAnIntentMayExist(Failure failure) {
        stripe.next(Endpoint.CREATE, failure.fault());
        Kind expected = failure.kind() == PROCESSING ? UNKNOWN : failure.kind();

        assertAnswer(provider.prepare(charge(), TIME), expected, failure);
        assertThat(stripe.requests(Endpoint.CREATE)).hasSize(1);
        assertThat(stripe.charges()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aFailedLookUpOrCancelNeverCallsAPaidChargeUnpaid(Failure failure) {
        Movement charge = paid(charge());
        stripe.always(failure.fault(), Endpoint.GET_INTENT);

        assertThat(provider.lookUp(charge, TIME).kind()).isIn(UNAVAILABLE, UNKNOWN, PROCESSING);
        stripe.heal();
        stripe.always(failure.fault(), Endpoint.GET_INTENT);
        assertThat(provider.cancel(charge, TIME).kind()).isIn(UNKNOWN, PROCESSING);
    }

    @Test
    void aConfirmAfterItsKeyExpiredReadsTheStateAndChargesNothingMore() {
        Movement charge = paid(charge());
        clock.advance(Duration.ofHours(24));

        assertThat(provider.confirm(charge, TIME).kind()).isEqualTo(PAID);
        assertThat(stripe.requests(Endpoint.GET_INTENT)).hasSize(1);

        stripe.next(Endpoint.GET_INTENT, Fault.unauthorized());
        assertThat(provider.confirm(charge, TIME).kind()).isEqualTo(UNKNOWN);
        assertThat(stripe.charges()).hasSize(1);
    }

    @Test
    void aFailedCancelCanBeTriedAgain() {
        Movement charge = prepared(charge());
        stripe.next(Endpoint.CANCEL, Fault.stored500(false));

        assertThat(provider.cancel(charge, TIME).kind()).isEqualTo(UNKNOWN);
        assertThat(provider.cancel(charge, TIME).kind()).isEqualTo(CLOSED);
    }

    @ParameterizedTest
    @CsvSource({
        "insufficient_funds",
        "expired_card",
        "incorrect_cvc",
        "incorrect_zip",
        "processing_error",
        "authentication_required",
        "india_recurring_payment_mandate_canceled"
    })
    void aDeclineStaysOpenWithTheIssuersCode(String code) {
        Movement charge = prepared(charge());
        stripe.next(Endpoint.CONFIRM, Fault.decline(code));
        ProviderAnswer declined = new ProviderAnswer(OPEN, charge.providerId(), code);

        assertThat(provider.confirm(charge, TIME)).isEqualTo(declined);
        assertThat(provider.lookUp(charge, TIME)).isEqualTo(declined);
    }

    @ParameterizedTest
    @CsvSource({
        "processing, PROCESSING, , PROCESSING",
        "requires_action, OPEN, authentication_required, CLOSED",
        "requires_capture, PROCESSING, requires_capture, CLOSED"
    })
    void anUnfinishedChargeIsNotPaid(String status, Kind kind, String code, Kind afterCancel) {
        Movement charge = prepared(charge());
        stripe.next(Endpoint.CONFIRM, Fault.endIn(status));

        assertThat(provider.confirm(charge, TIME)).isEqualTo(new ProviderAnswer(kind, charge.providerId(), code));
        assertThat(provider.cancel(charge, TIME).kind()).isEqualTo(afterCancel);
    }

    @ParameterizedTest
    @CsvSource({"pending, PROCESSING,", "requires_action, PROCESSING,", "canceled, CLOSED, refund_canceled"})
    void anUnfinishedRefundIsNotPaidAndMayFailLater(String status, Kind kind, String code) {
        Movement refund = refund(paid(charge()));
        stripe.next(Endpoint.REFUND, Fault.endIn(status));

        ProviderAnswer answer = provider.refund(refund, TIME);
        String id = stripe.refunds().get(0).id();
        stripe.fail(id, "lost_or_stolen_card");

        assertThat(answer).isEqualTo(new ProviderAnswer(kind, id, code));
        assertThat(provider.lookUp(refund, TIME)).isEqualTo(new ProviderAnswer(CLOSED, id, "lost_or_stolen_card"));
    }

    @Test
    void aRefundAnswered402IsClosed() {
        stripe.next(Endpoint.REFUND, error(402, "card_error"));

        assertThat(provider.refund(refund(paid(charge())), TIME))
                .isEqualTo(ProviderAnswer.failure(CLOSED, "card_declined"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aRefusedKeyIsNamedInTheLogButNotShown(CapturedOutput output) {
        stripe.always(Fault.unauthorized());

        provider.prepare(charge(), TIME);

        assertThat(output.getAll())
                .containsPattern("ERROR.*payments.stripe.api-key")
                .doesNotContain(FakeStripe.API_KEY);
    }

    private static void assertAnswer(ProviderAnswer answer, Kind kind, Failure failure) {
        assertThat(answer)
                .extracting(ProviderAnswer::kind, ProviderAnswer::providerId, ProviderAnswer::code)
                .containsExactly(kind, null, failure.code());
        boolean ourMistake =
                failure.kind() == REJECTED || failure.code().matches("provider_key_refused|idempotency_error");
        assertThat(answer.error() != null).as("has a provider error").isEqualTo(ourMistake);
    }

    private static Failure unreadable(String name, FakeReply reply) {
        return new Failure(name, Fault.commitThenAnswer(reply), UNKNOWN, "unreadable_reply", MOVED);
    }

    private static Fault error(int status, String type) {
        return Fault.answer(FakeReply.error(status, type, null));
    }

    private static Fault edited(String pattern, String replacement) {
        return call -> FakeReply.raw(200, call.commit().body().replaceAll(pattern, replacement));
    }

    private static Fault padded() {
        return call -> FakeReply.raw(200, call.commit().body() + " ".repeat(StripeTransport.MAX_REPLY_BYTES));
    }
}
