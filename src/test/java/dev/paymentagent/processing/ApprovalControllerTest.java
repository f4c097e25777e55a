package dev.paymentagent.processing;

import static dev.paymentagent.testing.Samples.PAYMENT_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.ArgumentMatchers.isNull;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.testing.Samples;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;

class ApprovalControllerTest extends ControllerSlice {

    private static final String APPROVE = "POST /payments/" + PAYMENT_ID + "/approve";
    private static final String REJECT = "POST /payments/" + PAYMENT_ID + "/reject";
    private static final Payment HELD = Samples.payment("client", PaymentStatus.AWAITING_APPROVAL);

    @Autowired
    ApprovalService approvals;

    @Autowired
    PaymentRepository payments;

    @BeforeEach
    void holdAPayment() {
        when(payments.find(PAYMENT_ID)).thenReturn(Optional.of(HELD));
    }

    @Test
    void anApproverDecidesAndAnOperatorMayReject() {
        assertOpenOnlyTo(APPROVE, "approver");
        assertOpenOnlyTo(REJECT, "approver", "operator");
    }

    @ParameterizedTest
    @CsvSource({"SUCCEEDED, 201", "PENDING, 202"})
    void anApprovalRepliesAsAPaymentDoes(PaymentStatus status, int http) {
        when(approvals.approve(any(), eq(HELD), isNull(), isNull())).thenReturn(Samples.accepted("client", status));

        assertThat(as("approver", APPROVE)).hasStatus(http).hasHeader("Location", "/payments/" + PAYMENT_ID);
    }

    @Test
    void aRejectionPassesItsReasonOn() {
        when(approvals.reject(any(), eq(HELD), eq("Too much")))
                .thenReturn(Samples.accepted("client", PaymentStatus.CANCELLED));

        assertReply(as("approver", REJECT, "{'reason': ' Too much '}"), 200, "{status: 'cancelled', charged: 'no'}");
    }

    @Test
    void aPaymentThatNoLongerWaitsIsAConflictThatGivesItsState() {
        when(approvals.approve(any(), any(), any(), any()))
                .thenReturn(new PaymentResult.PaymentProblem(
                        ErrorDetail.of(ErrorCode.WRONG_STATE, "Paid."),
                        Samples.payment("client", PaymentStatus.SUCCEEDED)));

        assertReply(
                as("approver", APPROVE), 409, "{code: 'wrong_state', charged: 'yes', payment: {status: 'succeeded'}}");
    }

    @Test
    void aBadRequestDecidesNothing() {
        assertReply(as("approver", APPROVE, "{'reason': 'Use card 4242424242424242'}"), 400, "{charged: 'unknown'}");
        assertReply(as("approver", APPROVE, "{'amount': '1'}"), 400, "{code: 'invalid_request'}");
        assertReply(as("approver", "POST /payments/other/approve", "{"), 404, "{code: 'not_found'}");
        verifyNoInteractions(approvals);
    }
}
