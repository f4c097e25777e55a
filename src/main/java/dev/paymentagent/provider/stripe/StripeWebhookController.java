package dev.paymentagent.provider.stripe;

import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.reconciliation.ChargeFollower;
import dev.paymentagent.reconciliation.ProviderSweep;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.web.BufferedBody;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.security.SecurityRequirements;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** Receives Stripe's events. */
@RestController
@Tag(name = "operations")
class StripeWebhookController {

    record Receipt(boolean received) {}

    private final Optional<StripeWebhooks> webhooks;
    private final Reconciler reconciler;
    private final ChargeFollower follower;
    private final ProviderSweep sweep;

    StripeWebhookController(
            Optional<StripeWebhooks> webhooks, Reconciler reconciler, ChargeFollower follower, ProviderSweep sweep) {
        this.webhooks = webhooks;
        this.reconciler = reconciler;
        this.follower = follower;
        this.sweep = sweep;
    }

    /** The signature covers the body's exact bytes, so the body is not bound to a record. */
    @PostMapping("/webhooks/stripe")
    @SecurityRequirements
    @Operation(
            summary = "A signed event from Stripe, which prompts a look-up",
            requestBody = @RequestBody(required = true, content = @Content(schema = @Schema(type = "object"))))
    Receipt receiveStripeEvent(
            @Parameter(required = true) @RequestHeader(name = "Stripe-Signature", required = false) @Nullable
                    String signature,
            @RequestAttribute(name = BufferedBody.ATTRIBUTE, required = false) @Nullable BufferedBody body) {
        StripeWebhooks.Subject subject = webhooks.orElseThrow(
                        () -> RefusedException.notFound("route unless payments.provider is stripe"))
                .subjectOf(body == null ? new byte[0] : body.bytes(), signature);
        if (subject.paymentId() != null && Ids.isId("pay", subject.paymentId())) {
            reconciler.requestCheck(subject.paymentId());
        }
        if (subject.intentId() != null) {
            follower.requestFollowUp(subject.intentId());
        } else if (subject.dispute()) {
            // The event does not say which intent is disputed, so the recent disputes are listed.
            sweep.requestRun();
        }
        return new Receipt(true);
    }
}
