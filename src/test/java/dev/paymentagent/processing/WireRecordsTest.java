package dev.paymentagent.processing;

import static dev.paymentagent.testing.Samples.PAYMENT_ID;
import static dev.paymentagent.testing.Samples.RUN_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Fallback;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Order;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.FlagReason;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.testing.Samples;
import dev.paymentagent.web.ApiProblem;
import dev.paymentagent.web.RequestReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.json.JacksonTester;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The exact JSON of the API's records: which fields are written, which are null, and which are left out. */
@JsonTest(properties = "logging.level.root=warn")
class WireRecordsTest {

    private static final String PAYMENT = """
            id: '%s', run_id: '%s', amount: '5.00', currency: 'USD', message: 'Done.', provider: 'sandbox',
            decided_by: 'request', created_at: '2026-03-02T09:00:00Z', caller: 'shop', customer: 'cus_1', origin: 'service', rail: 'provider'""".formatted(PAYMENT_ID, RUN_ID);

    @TestConfiguration
    static class ApiDialect {
        @Bean
        JsonMapper jsonMapper() {
            return Json.MAPPER;
        }
    }

    @Autowired
    JacksonTester<Object> json;

    @Test
    void aChargeWritesNullOnlyForItsPayeeAndReference() throws IOException {
        PaymentResponse charge = PaymentResponse.of(
                Samples.payment("shop", PaymentStatus.SUCCEEDED), "Done.", "sandbox", null, null, null);

        assertWrites(new ResultResponse.WithPayment(charge, null, Safeguards.of(null)), """
                {%s, kind: 'charge', status: 'succeeded', charged: 'yes', final: true, payee: null, reference: null,
                 refunded: '0.00', refund_pending: '0.00', refundable: '5.00', disputed: '0.00', flagged: false}""".formatted(PAYMENT));
    }

    @ParameterizedTest
    @CsvSource({"DECLINED, decline_code", "FAILED, cause"})
    void aRefundWritesEveryOptionalFieldThatItHas(PaymentStatus status, String codeField) throws IOException {
        Money nothing = Money.of("0", "USD");
        PaymentTerms terms = new PaymentTerms(
                RUN_ID,
                "shop",
                PaymentKind.REFUND,
                Samples.FIVE_DOLLARS,
                new Payer("cus_1", "pm_1"),
                new PaymentTerms.Recipient("dana", "Dana", "acct_1", null, null),
                new PaymentTerms.RefundedCharge("pay_0", "pi_0"),
                Labels.of("INV-7", null),
                new PaymentTerms.Source(null, DecidedBy.REQUEST, Origin.SERVICE));
        Payment refund = new Payment(
                PAYMENT_ID,
                terms,
                status,
                Samples.NOW,
                null,
                new Payment.Result("re_1", "why", new ProviderError("bad", null, "amount", null), Samples.NOW),
                new Payment.Refunds(nothing, nothing),
                null,
                new Payment.Reviews(
                        new Payment.Hold("Large.", Samples.NOW, 1, null),
                        new Payment.Review("boss", null, Samples.NOW),
                        new Payment.Review("ops", "Seen.", Samples.NOW),
                        null),
                new Payment.Tracking(null, null, null, 0, false, FlagReason.CHANGED, 0),
                List.of(),
                null,
                null);

        assertWrites(PaymentResponse.of(refund, "Done.", "sandbox", null, null, null), """
                {%s, kind: 'refund', status: '%s', %s: 'why', charged: 'no', final: true, refunded: '0.00', flagged: true, flag_reason: 'changed', settled_at: '2026-03-02T09:00:00Z',
                 payee: 'dana', payee_name: 'Dana', destination: 'acct_1', reference: 'INV-7', refund_of: 'pay_0',
                 provider_id: 're_1', provider_error: {type: 'bad', code: null, param: 'amount', request_id: null},
                 hold: {reason: 'Large.', expires_at: '2026-03-02T09:00:00Z', approvals_needed: 1},
                 review: {by: 'boss', reason: null, at: '2026-03-02T09:00:00Z'},
                 resolution: {by: 'ops', reason: 'Seen.', at: '2026-03-02T09:00:00Z'}}""".formatted(
                        PAYMENT, EnumNames.of(status), codeField));
    }

    @Test
    void anAnswerListsItsPaymentsEvenIfThereAreNone() throws IOException {
        Explanation answer = Explanation.of(Samples.decision(new Outcome.Answer("None.", List.of())));

        assertWrites(
                new ResultResponse.WithoutPayment(
                        "run_1", ResultResponse.RunStatus.ANSWERED, Charged.NO, true, "None.", answer, "sandbox"),
                """
                {run_id: 'run_1', status: 'answered', charged: 'no', final: true, message: 'None.', decided_by: 'rules',
                 payments: [], provider: 'sandbox'}""");
    }

    @Test
    void aPreviewGivesTheOrderAndTheSafeguards() throws IOException {
        Decision decision = new Decision(
                new Outcome.Clarify("Whom?"),
                DecidedBy.RULES,
                new Order(Samples.FIVE_DOLLARS, null),
                List.of(new BrakeTrip("loop", "spin", "3", "2", BrakeTrip.Action.STOP, "It spun.")),
                new Fallback(Fallback.Name.RULES_READER, "down", "run", "plain", Fallback.StateRule.CONTINUE, "Read."),
                new ModelBudget(BigDecimal.ZERO, 0),
                null,
                null,
                null,
                null,
                null);

        assertWrites(
                PreviewResponse.of(Samples.run("shop", RunOutcome.PREVIEWED, decision), null, "sandbox"),
                """
                {missing: [], choices: [], draft: {kind: null, amount: null, currency: null, payee: null,
                   payment_id: null, amounts: [], turn: 1, sources: []},
                 decision: 'clarify', message: 'Whom?', order: {amount: '5.00', currency: 'USD', payee: null},
                 charged: 'no', final: true, run_id: '%s', provider: 'sandbox', decided_by: 'rules',
                 breakers: [{name: 'loop', trigger: 'spin', observed: '3', threshold: '2', action: 'stop', reason: 'It spun.'}],
                 fallback: {name: 'rules_reader', cause: 'down', scope: 'run', quality_limit: 'plain', state_rule: 'continue',
                            message: 'Read.'}}""".formatted(RUN_ID));
    }

    @Test
    void aProblemSaysWhetherMoneyMovedAndNeverQuotesThePath() throws IOException {
        ProblemResponse.Subject subject = new ProblemResponse.Subject(
                "run_1", null, null, null, null, null, null, null, null, Safeguards.of(null), "sandbox");
        ApiProblem problem = new ProblemResponse(ErrorCode.CIRCUIT_OPEN, "Later.", Charged.NO, true, true, subject)
                .retryAfter(Duration.ofMillis(41_001));
        problem.setInstance(URI.create("/payments"));

        assertWrites(problem, """
                {type: 'about:blank', title: 'Service Unavailable', status: 503, code: 'circuit_open', detail: 'Later.',
                 charged: 'no', final: true, retryable: true, retry_after_seconds: 42, run_id: 'run_1', provider: 'sandbox'}""");
    }

    @Test
    void aRequestIsReadInSnakeCaseWithItsTextCleaned() {
        JsonNode sent = Json.MAPPER.readTree("""
                {"amount": "50.00", "currency": "usd", "payee": " Zoe\\u0308 ", "reference": null, "customer": "cus_1",
                 "payment_method": "pm_1", "payment_method_type": "sepa_debit", "mandate": "m_1"}""");

        assertThat(RequestReader.bind(sent, PaymentRequest.class))
                .isEqualTo(new PaymentRequest(
                        null,
                        new BigDecimal("50"),
                        "usd",
                        "Zoë",
                        null,
                        null,
                        null,
                        null,
                        "cus_1",
                        "pm_1",
                        "sepa_debit",
                        "m_1",
                        null,
                        null,
                        null,
                        null));
    }

    private void assertWrites(Object value, String expected) throws IOException {
        assertThat(json.write(value)).isStrictlyEqualToJson(expected);
    }
}
