package dev.paymentagent.provider.sandbox;

import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderEntry;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A charge or refund as the sandbox keeps it: what it was told, and what became of it. */
public record SandboxEntry(
        Movement movement, Kind state, @Nullable String code, Instant createdAt) {

    /** Derived from our id, so the same movement sent twice meets its own entry. */
    static String idOf(Movement movement) {
        return "sbx_" + movement.id();
    }

    String id() {
        return idOf(movement);
    }

    boolean isPaid(PaymentKind kind) {
        return state == Kind.PAID && movement.kind() == kind;
    }

    SandboxEntry become(Kind newState, @Nullable String newCode) {
        return new SandboxEntry(movement, newState, newCode, createdAt);
    }

    ProviderAnswer answer() {
        return new ProviderAnswer(state, id(), code);
    }

    ProviderEntry line() {
        return new ProviderEntry(
                id(),
                movement.id(),
                movement.kind(),
                movement.money(),
                state,
                movement.kind() == PaymentKind.CHARGE ? movement.payer() : null,
                movement.destination(),
                movement.tags(),
                createdAt);
    }
}
