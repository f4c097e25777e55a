package dev.paymentagent.provider.sandbox;

import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderEntry;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A charge or refund in the sandbox, with its current state. */
record SandboxEntry(Movement movement, Kind state, @Nullable String code, Instant createdAt) {

    /** What stands for our id in an entry that the service did not make. */
    static final String OUTSIDE = "outside";

    /** The id is derived from ours, so a movement that is sent twice finds its existing entry. */
    static String idOf(Movement movement) {
        return movement.providerId() != null ? movement.providerId() : "sbx_" + movement.generationId();
    }

    String id() {
        return idOf(movement);
    }

    boolean isPaid(PaymentKind kind) {
        return state == Kind.PAID && movement.kind() == kind;
    }

    SandboxEntry withState(Kind newState, @Nullable String newCode) {
        return new SandboxEntry(movement, newState, newCode, createdAt);
    }

    ProviderAnswer answer() {
        return new ProviderAnswer(state, id(), code);
    }

    ProviderEntry toProviderEntry() {
        return new ProviderEntry(
                id(),
                movement.id().equals(OUTSIDE) ? null : movement.id(),
                movement.kind(),
                movement.money(),
                state,
                movement.kind() != PaymentKind.CHARGE
                        ? null
                        : movement.id().equals(OUTSIDE)
                                ? SandboxShop.payerOf(movement.payer().customer())
                                : movement.payer(),
                movement.destination(),
                movement.tags(),
                createdAt,
                movement.chargeProviderId(),
                null);
    }
}
