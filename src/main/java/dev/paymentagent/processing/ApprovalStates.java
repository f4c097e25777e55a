package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.ApprovalLedger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Sha256;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Names the state of a held payment, so that an approval can say which state its approver was shown. */
@Component
public class ApprovalStates {

    public enum Effect {
        FIRST_APPROVAL,
        SCHEDULE,
        SEND
    }

    /** The fields that a held payment has for its approver. */
    public record State(
            @Schema(
                    description =
                            "While it is held. Send it with an approval, which is then refused if the payment has changed.")
            String stateToken,

            @Schema(description = "While it is held, what the next approval would do.")
            Effect approvalEffect) {}

    private final ApprovalLedger approvalLedger;
    private final Clock clock;

    ApprovalStates(ApprovalLedger approvalLedger, Clock clock) {
        this.approvalLedger = approvalLedger;
        this.clock = clock;
    }

    /** Changes with the hold, and with what an approval would do: count as the first, schedule, or pay. Null unless it is held. */
    public @Nullable State of(Payment payment) {
        if (payment.status() != PaymentStatus.AWAITING_APPROVAL) {
            return null;
        }
        Instant payAt = payment.schedule() == null ? null : payment.schedule().payAt();
        Payment.Hold hold = requireNonNull(payment.reviews().hold());
        Effect effect = approvalLedger.awaitsFirstApproval(payment)
                ? Effect.FIRST_APPROVAL
                : payAt != null && payAt.isAfter(clock.instant()) ? Effect.SCHEDULE : Effect.SEND;
        return new State(
                Sha256.shortOf(Json.write(Arrays.asList(
                        payment.id(), hold.reason(), hold.expiresAt().toEpochMilli(), hold.firstApproval(), effect))),
                effect);
    }
}
