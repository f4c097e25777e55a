package dev.paymentagent.reconciliation;

import static dev.paymentagent.testing.Samples.PAYMENT_ID;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class ResolutionControllerTest extends ControllerSlice {

    private static final String RESOLVE = "POST /payments/" + PAYMENT_ID + "/resolve";

    @Autowired
    ResolutionService resolutions;

    @Autowired
    PaymentRepository payments;

    @Test
    void onlyAnOperatorResolves() {
        assertOpenOnlyTo(RESOLVE, "operator");
    }

    @Test
    void aResolutionIsA200EvenIfThePaymentSucceeded() {
        Payment pending = Samples.payment("client", PaymentStatus.PENDING);
        when(payments.find(PAYMENT_ID)).thenReturn(Optional.of(pending));
        when(resolutions.resolve(any(), eq(pending), eq(PaymentStatus.SUCCEEDED), eq("Seen")))
                .thenReturn(Samples.accepted("client", PaymentStatus.SUCCEEDED));

        assertReply(as("operator", RESOLVE, "{'status': 'succeeded', 'reason': 'Seen'}"), 200, "{charged: 'yes'}");
    }

    @Test
    void itNeedsAStatusAReasonAndAPayment() {
        assertReply(as("operator", RESOLVE, "{'status': 'failed'}"), 400, "{detail: 'reason is required'}");
        assertReply(as("operator", RESOLVE, "{'status': 'lost', 'reason': 'Seen'}"), 400, "{code: 'invalid_request'}");
        assertReply(as("operator", RESOLVE), 400, "{detail: 'the body is empty'}");
        assertReply(as("operator", RESOLVE, "{'status': 'failed', 'reason': 'Seen'}"), 404, "{code: 'not_found'}");
        verifyNoInteractions(resolutions);
    }
}
