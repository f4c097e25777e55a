package dev.paymentagent.processing;

import dev.paymentagent.testing.ControllerSlice;
import org.junit.jupiter.api.Test;

class PaymentDocumentControllerTest extends ControllerSlice {
    @Test
    void everyRoleMayAskAndAnUnknownPaymentIsNotFound() {
        assertOpenOnlyTo("GET /payments/x/document", "client", "approver", "operator", "admin");
        assertReply(as("approver", "GET /payments/x/document/text"), 404, "{code: 'not_found'}");
    }
}
