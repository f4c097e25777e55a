package dev.paymentagent.processing;

import static dev.paymentagent.testing.Samples.PAYMENT_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.decision.Outcome;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;

class PaymentQueryControllerTest extends ControllerSlice {

    private static final String GET = "GET /payments/" + PAYMENT_ID;

    @Autowired
    PaymentService service;

    @Autowired
    PaymentRepository payments;

    @Autowired
    PaymentFinder finder;

    @Test
    void everyRoleReadsAndOnlyAClientPreviews() {
        assertOpenOnlyTo(GET, "client", "approver", "operator", "admin");
        assertOpenOnlyTo("GET /payments", "client", "approver", "operator", "admin");
        assertOpenOnlyTo("POST /payments/preview", "client");
    }

    @Test
    void aClientCannotSeeAnotherCallersPayment() {
        when(payments.find(PAYMENT_ID)).thenReturn(Optional.of(Samples.payment("other", PaymentStatus.DECLINED)));

        assertReply(as("client", GET), 404, "{code: 'not_found'}");
        assertReply(as("approver", GET), 200, "{status: 'declined', caller: 'other'}");
    }

    @Test
    void aListIsFilteredAndPagedAndConfinedToAClientsOwn() {
        Payment payment = Samples.payment("client", PaymentStatus.PENDING);
        when(finder.list(
                        Samples.filter("status=pending&reference=INV-7&flagged=true"),
                        List.of("client"),
                        null,
                        null,
                        2))
                .thenReturn(List.of(payment, payment));

        assertReply(
                as("client", "GET /payments?status=Pending&reference=INV-7&flagged=true&limit=1"),
                200,
                "{data: [{id: '%s'}], next_cursor: '%1$s'}".formatted(PAYMENT_ID));
        assertReply(as("operator", "GET /payments"), 200, "{data: [], next_cursor: null}");
        verify(finder).list(Samples.filter(""), null, null, null, 21);
    }

    @ParameterizedTest
    @CsvSource({
        "limit=1001, limit must",
        "status=0, status must",
        "status=, status must",
        "flagged=yes, flagged must",
        "cursor=run_1, cursor must",
        "refrence=a, refrence",
        "from=yesterday, from must",
        "from=2026-03-02&to=2026-03-01, from must not be after to",
        "kind=debit, kind must",
        "customer=jane@example.com, customer must be an id",
        "amount=-5, amount must",
        "limit=1&limit=2, repeated parameter"
    })
    void aBadQueryIsRefused(String query, String cause) {
        assertThat(as("client", "GET /payments?" + query))
                .hasStatus(400)
                .bodyText()
                .contains(cause);
        verifyNoInteractions(finder);
    }

    @Test
    void aPreviewReportsAStoppedRunAsRefused() {
        when(service.preview(any()))
                .thenReturn(new Preview(
                        Samples.run("client", RunOutcome.PREVIEWED, Samples.decision(new Outcome.Stop("Stopped."))),
                        null));

        assertReply(
                as("client", "POST /payments/preview", "{'instruction': 'Pay $5'}"),
                200,
                "{decision: 'refuse', order: null, charged: 'no', final: true}");
        verify(service, never()).submit(any());
    }

    @Test
    void aPreviewTakesTheSameBodyAsAPayment() {
        assertReply(as("client", "POST /payments/preview", "{}"), 400, "{detail: 'instruction or amount is required'}");
        assertReply(
                as("client", "POST /payments/preview", "{'instruction': '%s'}".formatted("a".repeat(2001))),
                413,
                "{code: 'too_large'}");
        verifyNoInteractions(service);
    }

    @Test
    void anyCallerFindsChargesAndOnlyAClientRefundsOne() {
        assertOpenOnlyTo("GET /charges", "client", "approver", "operator", "admin");
        assertOpenOnlyTo("POST /refunds", "client");
        assertOpenOnlyTo("POST /refunds/preview", "client");
    }
}
