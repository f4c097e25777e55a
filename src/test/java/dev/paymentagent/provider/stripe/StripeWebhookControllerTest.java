package dev.paymentagent.provider.stripe;

import static dev.paymentagent.testing.Samples.PAYMENT_ID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.testing.ControllerSlice;
import dev.paymentagent.web.BufferedBody;
import dev.paymentagent.web.UnreadableRequestException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

class StripeWebhookControllerTest extends ControllerSlice {

    private static final byte[] EVENT = "{ \"a\" : 1 }".getBytes(UTF_8);

    @Autowired
    StripeWebhooks webhooks;

    @Autowired
    Reconciler reconciler;

    @Test
    void aSignedEventNeedsNoKeyAndPromptsALookUp() {
        when(webhooks.subjectOf(EVENT, "signature")).thenReturn(new StripeWebhooks.Subject(PAYMENT_ID, null, false));

        assertReply(event(() -> EVENT), 200, "{received: true}");
        verify(reconciler).requestCheck(PAYMENT_ID);
    }

    @Test
    void anEventAboutSomethingElseIsOnlyAcknowledged() {
        when(webhooks.subjectOf(any(), any())).thenReturn(new StripeWebhooks.Subject("order-7", null, false));

        assertReply(event(() -> EVENT), 200, "{received: true}");
        verifyNoInteractions(reconciler);
    }

    @Test
    void aWrongSignatureOrAnUnreadBodyPromptsNothing() {
        when(webhooks.subjectOf(any(), any())).thenThrow(new InvalidInputException("wrong signature"));

        assertReply(event(() -> EVENT), 400, "{code: 'invalid_request'}");
        assertReply(
                event(() -> {
                    throw UnreadableRequestException.tooLarge(1024);
                }),
                413,
                "{code: 'too_large'}");
        verifyNoInteractions(reconciler);
    }

    private MockMvcTester.MockMvcRequestBuilder event(BufferedBody body) {
        return mvc.post()
                .uri("/webhooks/stripe")
                .header("Stripe-Signature", "signature")
                .requestAttr(BufferedBody.ATTRIBUTE, body);
    }
}
