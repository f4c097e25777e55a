package dev.paymentagent.web;

import dev.paymentagent.cashier.Reconciler;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.store.Ids;
import dev.paymentagent.stripe.StripeWebhooks;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class StripeWebhookController {

    static final String PATH = "/webhooks/stripe";

    private final Optional<StripeWebhooks> webhooks;
    private final Reconciler reconciler;

    StripeWebhookController(Optional<StripeWebhooks> webhooks, Reconciler reconciler) {
        this.webhooks = webhooks;
        this.reconciler = reconciler;
    }

    @PostMapping(PATH)
    ResponseEntity<byte[]> receive(HttpServletRequest request) {
        webhooks.orElseThrow(() -> RefusedException.notFound("route unless payments.provider is stripe"))
                .paymentIdIn(AnonymousRequests.bodyOf(request), request.getHeader("Stripe-Signature"))
                .filter(id -> Ids.isId("pay", id))
                .ifPresent(reconciler::prompt);
        return Responses.ok(Map.of("received", true));
    }
}
