package dev.paymentagent.provider.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.reconciliation.ChargeFollower;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Changes the sandbox's books alone. The ledger learns of each change as it would from a provider's webhook. */
@RestController
@Tag(name = "operations")
class SandboxOutsiderController {

    private static final String WEBHOOK = "If false, the service is not told, and learns of it from its sweep.";

    record OlderCharge(
            @NotNull BigDecimal amount,
            @Nullable Currency currency,

            @Schema(description = "An id or an e-mail address.") @NoCardNumber @Nullable
            String customer,

            @NoCardNumber @Nullable String order,
            @NoCardNumber @Nullable String description) {}

    record OutsideRefund(
            @Nullable BigDecimal amount,
            @Schema(description = WEBHOOK) @Nullable Boolean webhook) {}

    record DisputeChange(
            @NotNull DisputeStatus status,
            @Nullable BigDecimal amount,

            @Pattern(regexp = "^[a-z_]{1,64}$", message = "must be a code such as fraudulent or duplicate") @Nullable
            String reason,

            @Schema(description = WEBHOOK) @Nullable Boolean webhook) {}

    record SandboxObject(String providerId) {}

    private final Optional<SandboxProvider> sandbox;
    private final ChargeFollower follower;
    private final MoneySettings defaults;

    SandboxOutsiderController(Optional<SandboxProvider> sandbox, ChargeFollower follower, MoneySettings defaults) {
        this.sandbox = sandbox;
        this.follower = follower;
        this.defaults = defaults;
    }

    @PostMapping("/sandbox/charges")
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Make a charge that the service does not know, as a shop's own checkout would (operator)")
    SandboxObject addSandboxCharge(@Valid @RequestBody OlderCharge charge) {
        return new SandboxObject(outsider()
                .charge(
                        new Money(charge.amount(), requireNonNullElse(charge.currency(), defaults.currency())),
                        CustomerScope.parse(
                                requireNonNullElse(charge.customer(), SandboxProvider.DEFAULT_PAYER.customer())),
                        charge.order(),
                        charge.description()));
    }

    @PostMapping("/sandbox/charges/{id}/refunds")
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Refund the charge with this provider_id, as if in the provider's dashboard (operator)")
    SandboxObject addSandboxRefund(
            @PathVariable String id, @Valid @RequestBody(required = false) OutsideRefund refund) {
        return announce(id, refund.webhook(), outsider().refund(id, refund.amount()));
    }

    @PutMapping("/sandbox/charges/{id}/dispute")
    @Operation(summary = "Open or change the dispute of the charge with this provider_id (operator)")
    SandboxObject putSandboxDispute(@PathVariable String id, @Valid @RequestBody DisputeChange dispute) {
        return announce(
                id,
                dispute.webhook(),
                outsider()
                        .dispute(
                                id,
                                dispute.status(),
                                dispute.amount(),
                                requireNonNullElse(dispute.reason(), "general")));
    }

    /** Also runs before the body is read, so that with a real provider these routes are a 404 whatever was sent. */
    @ModelAttribute
    SandboxOutsider outsider() {
        return sandbox.orElseThrow(() -> RefusedException.notFound("route with a real provider"))
                .outsider();
    }

    private SandboxObject announce(String chargeId, @Nullable Boolean webhook, String objectId) {
        if (!Boolean.FALSE.equals(webhook)) {
            follower.requestFollowUp(chargeId);
        }
        return new SandboxObject(objectId);
    }
}
