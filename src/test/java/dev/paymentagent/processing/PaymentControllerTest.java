package dev.paymentagent.processing;

import static dev.paymentagent.testing.Samples.PAYMENT_ID;
import static dev.paymentagent.testing.Samples.RUN_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.run.Submission;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.ArgumentCaptor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

class PaymentControllerTest extends ControllerSlice {

    private static final String REFUND = "POST /payments/" + PAYMENT_ID + "/refunds";

    @Autowired
    PaymentService service;

    @Autowired
    IdempotencyService idempotency;

    @Autowired
    PaymentRepository payments;

    @Test
    void onlyAClientMovesMoney() {
        assertOpenOnlyTo("POST /payments", "client");
        assertOpenOnlyTo(REFUND, "client");
    }

    @ParameterizedTest
    @CsvSource({"SUCCEEDED, 201, yes, true", "PENDING, 202, unknown, false", "AWAITING_APPROVAL, 202, no, false"})
    void aPaymentsStatusGivesTheHttpStatusWhateverIsAccepted(
            PaymentStatus status, int http, String charged, boolean isFinal) {
        when(service.submit(any())).thenReturn(Samples.accepted("client", status));

        assertThat(payment().accept(MediaType.TEXT_HTML))
                .hasStatus(http)
                .hasContentType(MediaType.APPLICATION_JSON)
                .hasHeader("Location", "/payments/" + PAYMENT_ID)
                .doesNotContainHeader("Idempotent-Replayed")
                .bodyJson()
                .isLenientlyEqualTo("{amount: '5.00', charged: '%s', final: %s}".formatted(charged, isFinal));
    }

    @ParameterizedTest
    @CsvSource({"ANSWERED, 200, answered", "PAUSED, 202, paused"})
    void aRunWithNoPaymentHasNoLocation(PaymentResult.NoPayment.Status status, int http, String word) {
        when(service.submit(any())).thenReturn(new PaymentResult.NoPayment(status, RUN_ID, "Wait.", null, true));

        assertThat(payment())
                .hasStatus(http)
                .doesNotContainHeader("Location")
                .hasHeader("Idempotent-Replayed", "true")
                .bodyJson()
                .isLenientlyEqualTo("{status: '%s', charged: 'no'}".formatted(word));
    }

    @ParameterizedTest
    @CsvSource({
        "DECLINED, 402",
        "POLICY_DENIED, 403",
        "NOT_PAID, 409",
        "NEEDS_CLARIFICATION, 422",
        "PROVIDER_UNAVAILABLE, 502",
        "CIRCUIT_OPEN, 503"
    })
    void aProblemHasTheStatusOfItsCode(ErrorCode code, int http) {
        ErrorDetail error = ErrorDetail.of(code, "No.").retryAfter(Duration.ofMillis(1500));
        when(service.submit(any())).thenReturn(new PaymentResult.RunProblem(error, RUN_ID, true, null, false));

        assertThat(payment().accept(MediaType.TEXT_HTML))
                .hasStatus(http)
                .hasContentType(MediaType.APPLICATION_PROBLEM_JSON)
                .hasHeader("Retry-After", "2")
                .bodyJson()
                .isLenientlyEqualTo("{code: '%s', run_id: '%s'}".formatted(EnumNames.of(code), RUN_ID));
    }

    /** Stored keys hold both hashes, so a retry after an upgrade must give the same ones. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'amount': 50, 'currency': 'usd', 'payee': ' DANA '}",
                "{'amount': '50.00', 'currency': 'USD', 'payee': 'dana', 'reference': null}"
            })
    void theKeyAndTheRequestHashAsTheyAlwaysHave(String body) {
        when(service.submit(any())).thenReturn(Samples.accepted("client", PaymentStatus.SUCCEEDED));

        assertThat(as("client", "POST /payments", body).header("Idempotency-Key", "\"k\""))
                .hasStatus(201);

        assertThat(submitted().key())
                .isEqualTo(new IdempotencyKey(
                        Sha256.of("[\"client\",\"k\"]"), Sha256.of("[\"order\",\"50.00 USD\",\"dana\",null,null]")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'amount': 'zebra'}                           | amount must be a positive decimal
            {'amount': '5', 'payment_method': 'zebra'}    | payment_method needs customer
            {'amount': '5', 'customer': 'a zebra'}        | customer must be one id
            {'amount': '5', 'currency': 'zebra'}          | currency must be an ISO 4217 code
            {'amount': '5', 'reference': {'zebra': true}} | reference must be a string
            """)
    void aBadFieldIsNamedButNotQuotedAndItsKeyIsLookedUp(String body, String cause) {
        when(idempotency.chargedUnder(any())).thenReturn(Charged.NO, Charged.UNKNOWN);

        assertThat(as("client", "POST /payments", body))
                .hasStatus(400)
                .bodyText()
                .contains(cause)
                .doesNotContain("zebra");
        assertReply(
                as("client", "POST /payments", body).header("Idempotency-Key", "new"),
                400,
                "{charged: 'no', final: true}");
        assertReply(
                as("client", "POST /payments", body).header("Idempotency-Key", "used"),
                400,
                "{charged: 'unknown', final: false}");
        verifyNoInteractions(service);
    }

    @Test
    void aKeyThatCannotBeLookedUpIsUnknown() {
        when(idempotency.chargedUnder(any())).thenThrow(new DataAccessResourceFailureException("down"));

        assertReply(
                as("client", "POST /payments", "{}").header("Idempotency-Key", "k"),
                503,
                "{code: 'storage_unavailable', charged: 'unknown'}");
    }

    @Test
    void aRealProviderNeedsOneKey() {
        when(sandbox.simulated()).thenReturn(false);

        assertReply(payment(), 400, "{code: 'idempotency_key_required', charged: 'no'}");
        assertReply(as("client", "POST /payments", "{}"), 400, "{code: 'idempotency_key_required'}");
        assertReply(
                payment().header("Idempotency-Key", "a", "b"), 400, "{code: 'invalid_request', charged: 'unknown'}");
        verifyNoInteractions(service);
    }

    @Test
    void aRefundWithNoBodyIsOfAllThatIsLeft() {
        when(payments.find(PAYMENT_ID)).thenReturn(Optional.of(Samples.payment("client", PaymentStatus.SUCCEEDED)));
        when(service.submit(any())).thenReturn(Samples.accepted("client", PaymentStatus.SUCCEEDED));

        assertThat(as("client", REFUND)).hasStatus(201);

        assertThat(submitted().request().command()).isEqualTo(new AgentRequest.Refund(PAYMENT_ID, null));
    }

    @Test
    void anotherCallersPaymentCannotBeRefunded() {
        when(payments.find(PAYMENT_ID)).thenReturn(Optional.of(Samples.payment("other", PaymentStatus.SUCCEEDED)));

        assertReply(as("client", REFUND), 404, "{code: 'not_found', charged: 'no'}");
        assertReply(as("client", REFUND, "{'amount': 0}"), 404, "{code: 'not_found'}");
        verifyNoInteractions(service);
    }

    @Test
    void aFormIsRefusedBeforeAnythingRuns() {
        assertThat(as("client", "POST /payments")
                        .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                        .content("amount=5"))
                .hasStatus(415)
                .hasContentType(MediaType.APPLICATION_PROBLEM_JSON)
                .bodyJson()
                .isLenientlyEqualTo("{code: 'unsupported_media_type', charged: 'no', final: true}");
        verifyNoInteractions(service);
    }

    @Test
    void aDeadDatabaseIsUnknownOnlyToARequestWithAKey() {
        when(service.submit(any())).thenThrow(new DataAccessResourceFailureException("down"));

        assertReply(payment(), 503, "{code: 'storage_unavailable', charged: 'no'}");
        assertReply(payment().header("Idempotency-Key", "k"), 503, "{charged: 'unknown', final: false}");
    }

    @Test
    void aBugIsNeverCalledUnpaidAndShowsNothingOfItself() {
        when(service.submit(any())).thenThrow(new IllegalStateException("inner detail"));

        assertThat(payment())
                .hasStatus(500)
                .bodyText()
                .contains("\"charged\":\"unknown\"")
                .doesNotContain("inner detail");
    }

    private MockMvcTester.MockMvcRequestBuilder payment() {
        return as("client", "POST /payments").contentType(MediaType.TEXT_PLAIN).content("Pay $5");
    }

    private Submission submitted() {
        ArgumentCaptor<Submission> submission = ArgumentCaptor.captor();
        verify(service).submit(submission.capture());
        return submission.getValue();
    }
}
