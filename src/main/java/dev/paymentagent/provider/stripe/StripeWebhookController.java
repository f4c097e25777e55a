package dev.paymentagent.provider.stripe;

import dev.paymentagent.processing.reconciliation.Reconciler;
import dev.paymentagent.security.AnonymousRequestValve;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class StripeWebhookController {

    public static final String PATH = "/webhooks/stripe";

    private final Optional<StripeWebhooks> webhooks;
    private final Reconciler reconciler;

    StripeWebhookController(Optional<StripeWebhooks> webhooks, Reconciler reconciler) {
        this.webhooks = webhooks;
        this.reconciler = reconciler;
    }

    @PostMapping(PATH)
    ResponseEntity<byte[]> receive(HttpServletRequest request) {
        webhooks.orElseThrow(() -> RefusedException.notFound("route unless payments.provider is stripe"))
                .paymentIdIn(AnonymousRequestValve.bodyOf(request), request.getHeader("Stripe-Signature"))
                .filter(id -> Ids.isId("pay", id))
                .ifPresent(reconciler::prompt);
        return Responses.ok(Map.of("received", true));
    }
}
